domain: health
scenarios:
  - name: antibiotic-level
    split: test
    setting: the level of an antibiotic in the blood of a patient on regular doses
    unit: mg/l
    freq: 2h
    max_length: 384
    mechanism: dosing
    period: [4, 12]
    level: 18
    decimals: 1
    noise: 0.88
    input: {name: the size of each dose, lever: dose, change: 1.5}
    notices: {up: a course of loading doses, down: a trial of half doses}
    causes:
      - title: Dose increased
        text: the doctor prescribes a larger dose for the rest of the course
        mark: rise
        lever: dose
        change: 1.49
        why: More drug enters with every dose.
      - title: Kidney injury
        text: the kidneys are injured by dehydration, until fluids put them right
        mark: hump
        lever: clearance
        change: 0.62
        why: The drug is cleared slowly in the meantime.
      - title: Continuous dialysis
        text: the patient is put on a blood filter for a while, then taken off it
        mark: dip
        lever: clearance
        change: 1.6
        why: The filter removes the drug while it runs.
      - title: Kidneys recovering
        text: the patient's weak kidneys begin to recover, a little each day
        mark: slide
        lever: clearance
        change: 2.3
        why: They clear the drug faster and faster.
    lookalikes:
      law: >-
        The patient gets an equal dose every 12 hours, and the kidneys clear about half of the drug between doses.
      freq: 6h
      period: 2
      params: {half_life: 2.2, absorption: 5}
      decimals: 2
      noise: 0.3
      max_length: 256
      causes:
        - text: the amount of antibiotic in each dose is changed
          lever: dose
          pace: gradual
          swings: scaled
          why: Each dose then makes a jump of another size, and the level takes several doses to follow.
        - text: the rate at which the kidneys clear the drug changes
          lever: clearance
          pace: gradual
          swings: same
          why: Each dose still makes the same jump, while the amount carried over changes dose by dose.
        - text: the zero point of the laboratory's assay is set wrongly
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the dilution factor of the laboratory's assay is set wrongly
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: anticonvulsant-level
    split: train
    setting: the level of an epilepsy drug in a patient's blood
    unit: mg/l
    freq: 3h
    max_length: 768
    mechanism: dosing
    params: {half_life: 3.5, absorption: 0.8}
    period: 8
    level: 9
    decimals: 1
    noise: 0.8
    input: {name: the daily dose, lever: dose, change: 1.6}
    notices: {up: a course of an interacting antibiotic, down: a trial of a reduced dose}
    causes:
      - title: Grapefruit habit
        text: the patient drinks grapefruit juice daily until a pharmacist warns against it
        mark: hump
        lever: clearance
        change: 0.58
        why: Grapefruit blocks the enzyme that breaks the drug down.
      - title: Tapering off
        text: the doctor begins to wean the patient off the drug
        mark: slide
        lever: dose
        change: 0.43
        why: Each dose is a little smaller than the last.
      - title: Slow-release tablets
        text: the pharmacy supplies slow-release tablets of the same strength for a while
        mark: damped
        lever: bolus
        change: 0.15
        why: The same dose is absorbed evenly through the day.
      - title: Interacting drug added
        text: a lifelong medicine that speeds up the liver's enzymes is added
        mark: fall
        lever: clearance
        change: 1.7
        why: The drug is broken down faster from then on.
    lookalikes:
      law: >-
        The patient takes an equal tablet every 12 hours, and the liver breaks down about half of the drug between
        tablets.
      period: 4
      params: {half_life: 4, absorption: 5}
      decimals: 2
      noise: 0.3
      causes:
        - text: the pharmacy supplies tablets of a different strength
          lever: dose
          pace: gradual
          swings: scaled
          why: Each dose then makes a jump of another size, and the level takes several doses to follow.
        - text: another medicine alters how the liver breaks the drug down
          lever: clearance
          pace: gradual
          swings: same
          why: Each dose still makes the same jump, while the amount carried over changes dose by dose.
        - text: the laboratory subtracts a wrong blank from its results
          lever: offset
          pace: sudden
          swings: same
          why: A wrong zero adds the same error to every reading at once.
        - text: the laboratory converts its results with a wrong factor
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: sedative-infusion
    split: train
    setting: the level of a sedative in the blood of a patient on a drip
    unit: ng/ml
    freq: 15min
    max_length: 512
    mechanism: dosing
    params: {half_life: 1.8, absorption: 2.0}
    level: 150
    decimals: 0
    noise: 1.4
    input: {name: the infusion rate, lever: dose, change: 1.5}
    notices: {up: a painful procedure needing deeper sedation, down: a test of waking}
    causes:
      - title: Line kinked
        text: the line is partly kinked until a nurse straightens it
        mark: dip
        lever: dose
        change: 0.64
        why: Less drug gets in until then.
      - title: Stronger syringe
        text: a stronger solution is loaded, and the pump rate is left as it was
        mark: rise
        lever: dose
        change: 1.49
        why: More drug flows in from then on.
      - title: Liver failing
        text: the patient's liver begins to fail
        mark: climb
        lever: clearance
        change: 0.44
        why: It clears the drug more and more slowly.
      - title: Bedside procedure
        text: the pump is turned up for a bedside operation, then turned back
        mark: hump
        lever: dose
        change: 1.6
        why: Extra drug is given only during the operation.

  - name: glucose-type-2
    split: test
    setting: the blood glucose of a person with type 2 diabetes
    unit: mg/dl
    freq: 2h
    mechanism: glucose
    period: 12
    level: 165
    decimals: 0
    noise: 1.05
    input: {name: the liver's output of glucose, lever: liver, change: 1.7}
    notices: {up: a course of steroids, down: a walking holiday}
    causes:
      - title: Steroid course
        text: the person takes a course of steroid tablets
        mark: hump
        lever: insulin
        change: 0.52
        why: Steroids blunt insulin for as long as they are taken.
      - title: Metformin started
        text: the person starts a lifelong drug that curbs the liver's output of sugar
        mark: fall
        lever: liver
        change: 0.57
        why: Less glucose enters the blood from then on.
      - title: Long-distance walk
        text: the person walks a long-distance trail, then comes home
        mark: dip
        lever: insulin
        change: 1.9
        why: Working muscles take up more glucose until it ends.
      - title: Sensor falls off
        text: the sensor falls off, and a new one takes a while to arrive
        mark: gap
        why: Nothing is recorded without a sensor.

  - name: glucose-insulin-pump
    split: train
    setting: the blood glucose of a teenager who uses an insulin pump
    unit: mmol/l
    freq: 2h
    max_length: 720
    mechanism: glucose
    params: {breakfast: 0.9, lunch: 1.3, dinner: 1.5}
    period: 12
    level: 8.4
    decimals: 2
    noise: 1.8
    input: {name: the insulin dose, lever: insulin, change: 1.8}
    notices: {up: a birthday trip with rich food, down: a sports camp}
    causes:
      - title: Cannula site scarring
        text: the tissue round the cannula begins to harden and absorb less
        mark: climb
        lever: insulin
        change: 0.33
        why: Less and less insulin gets through.
      - title: Sudden fever
        text: a fever strikes hard, and the teenager slowly gets over it
        mark: spike
        lever: liver
        change: 2.5
        why: Stress hormones release sugar, most of all at first.
      - title: Pump reprogrammed
        text: the clinic permanently programs the pump to give more insulin
        mark: fall
        lever: insulin
        change: 1.8
        why: More insulin takes more glucose out of the blood.
      - title: App freezes
        text: the phone app freezes on one reading until it is reinstalled
        mark: stuck
        why: The same number is logged again and again.

  - name: glucose-pregnancy
    split: validation
    setting: the blood glucose of a pregnant woman with gestational diabetes
    unit: mmol/l
    freq: 2h
    min_length: 128
    max_length: 768
    mechanism: glucose
    params: {breakfast: 1.3, lunch: 1.8, dinner: 2.2}
    period: 12
    level: 6.6
    decimals: 2
    noise: 0.5
    input: {name: the body's sensitivity to insulin, lever: insulin, change: 1.7}
    notices: {up: a family feast lasting days, down: a supervised diet}
    causes:
      - title: Placenta growing
        text: the growing placenta begins to release ever more hormones that oppose insulin
        mark: climb
        lever: insulin
        change: 0.36
        why: Her insulin works less and less well.
      - title: Insulin started
        text: the woman starts insulin injections for the rest of the pregnancy
        mark: fall
        lever: insulin
        change: 1.7
        why: More glucose is taken up from then on.
      - title: Stomach bug
        text: a stomach bug keeps the woman from eating much until it passes
        mark: dip
        lever: meals
        change: 0.14
        why: Little sugar comes from food in the meantime.
      - title: Holiday buffet
        text: the woman spends a holiday at a hotel with a lavish buffet
        mark: hump
        lever: meals
        change: 2.7
        why: Larger meals add sugar until she goes home.

  - name: stomach-bug-cases
    split: test
    setting: the number of new cases of a stomach bug reported in a region
    unit: cases
    freq: W
    min_length: 64
    max_length: 384
    mechanism: epidemic
    params: {r0: 1.0, imports: 0.012, count: 240}
    level: 240
    decimals: 0
    noise: 1.1
    input: {name: the rate of contact between people, lever: contact, change: 1.36}
    notices: {up: a season of large festivals, down: a closure of schools}
    influences:
      site: among the region's residents
      elsewhere: [among the oil rigs' crews, among the navy's sailors]
      aside: spending on postage
      effort: {event: a hand-washing campaign, sources: outreach teams, each: 40, unit: visits a week, lever: contact, change: 0.72}
      rule: {event: a round of extra testing, gauge: the count of bacteria in the bathing water, limit: 200, unit: per 100 ml, lever: reporting, change: 1.6}
    causes:
      - title: Lockdown
        text: a lockdown is imposed for another disease, and later lifted
        mark: dip
        lever: contact
        change: 0.69
        why: People meet less while it lasts.
      - title: Reporting made compulsory
        text: laboratories are obliged by a new law to report every case
        mark: rise
        lever: reporting
        change: 1.6
        why: More of the same cases are counted from then on.
      - title: Contaminated shellfish
        text: a huge batch of tainted frozen oysters goes on sale, and is gradually eaten or recalled
        mark: spike
        lever: imports
        change: 7.8
        why: Most people are exposed at first, and fewer later.
      - title: Vaccine rollout
        text: a vaccine begins to be rolled out, one age group after another
        mark: slide
        lever: contact
        change: 0.48
        why: Ever fewer contacts pass the infection on.

  - name: chest-infections
    split: train
    setting: the number of people who see a doctor with a chest infection in a county
    unit: people
    freq: MS
    min_length: 64
    max_length: 384
    mechanism: epidemic
    params: {cycle: 0.45, r0: 0.9, imports: 0.02, count: 900}
    period: 12
    level: 900
    decimals: 0
    noise: 0.85
    input: {name: the rate of contact between people, lever: contact, change: 1.8}
    notices: {up: a screening drive, down: a mask mandate}
    causes:
      - title: More contagious strain
        text: a more contagious strain takes over for good
        mark: rise
        lever: contact
        change: 1.7
        why: Each case causes more cases from then on.
      - title: Mask mandate
        text: masks are required indoors until the rule is repealed
        mark: dip
        lever: contact
        change: 0.43
        why: Fewer contacts pass the infection on in the meantime.
      - title: Surgeries closing
        text: doctors' surgeries begin to close, one after another
        mark: slide
        lever: reporting
        change: 0.37
        why: Ever fewer of the ill get to see a doctor.
      - title: Records lost
        text: the records for a stretch of time are lost in a fire
        mark: gap
        why: No counts survive for that stretch.

  - name: hospital-beds
    split: train
    setting: the number of occupied beds in a general hospital
    unit: beds
    freq: D
    min_length: 48
    max_length: 512
    mechanism: occupancy
    params: {cycle: -0.5, peak: 0.79, width: 0.12, stay: 3.0, count: 420}
    period: 7
    level: 420
    decimals: 0
    noise: 0.64
    input: {name: the admission rate, lever: arrivals, change: 1.34}
    notices: {up: a drive to clear the surgery waiting list, down: a doctors' strike}
    causes:
      - title: Care homes shut
        text: care homes refuse discharged patients until an outbreak is over
        mark: hump
        lever: stay
        change: 1.37
        why: Patients stay longer in the meantime.
      - title: Home recovery scheme
        text: a permanent scheme lets patients finish their recovery at home
        mark: fall
        lever: stay
        change: 0.74
        why: Each patient leaves sooner.
      - title: Surgery postponed
        text: planned operations are called off during a strike
        mark: dip
        lever: arrivals
        change: 0.72
        why: Fewer patients are admitted until it ends.
      - title: Nearby hospital closes
        text: a neighbouring hospital closes for good
        mark: rise
        lever: arrivals
        change: 1.34
        why: Its patients come here from then on.
      - title: Seven-day working
        text: operations are spread evenly over all seven days for a trial
        mark: damped
        lever: cycle
        change: 0.15
        why: Admissions no longer drop at weekends.
    lookalikes:
      law: >-
        Patients are admitted mostly in the first half of the week, and stay for about ten days on average.
      only: up
      period: 7
      params: {cycle: 3, peak: 0.28, width: 0.25, stay: 10, count: 420}
      noise: 0.3
      causes:
        - text: the hospital admits patients from an area of another size
          lever: arrivals
          pace: gradual
          swings: scaled
          why: Each week's intake then has another size, and the total takes time to follow.
        - text: the rules on when patients may go home are revised
          lever: stay
          pace: gradual
          swings: same
          why: Each week's intake is as large as before, while the number who remain changes bit by bit.
        - text: a wing that is always full is reclassified in the count
          lever: offset
          pace: sudden
          swings: same
          why: A wing that is always full changes the total at once, and has no cycle.
        - text: the sample of wards is grossed up with a wrong multiplier
          lever: sensor
          pace: sudden
          swings: scaled
          why: A wrong factor multiplies every reading at once, swings included.

  - name: emergency-wait
    split: train
    setting: the mean wait to be seen in an emergency department
    unit: minutes
    freq: 3h
    max_length: 1024
    mechanism: queue
    params: {cycle: 0.5, peak: 0.65}
    period: 8
    level: 95
    decimals: 0
    noise: 0.64
    input: {name: the number of patients arriving, lever: arrivals, change: 1.25}
    notices: {up: a city marathon, down: a loan of extra doctors}
    causes:
      - title: Ice storm
        text: freezing rain glazes the pavements, and the ice slowly thaws
        mark: spike
        lever: arrivals
        change: 1.36
        why: Falls are most common at first and ease with the thaw.
      - title: Walk-in clinic opens
        text: a walk-in clinic for minor injuries opens next door
        mark: fall
        lever: arrivals
        change: 0.72
        why: It takes some of the patients from then on.
      - title: Army medics
        text: army medics are lent to the department for a while
        mark: dip
        lever: service
        change: 1.23
        why: Patients are seen faster until they leave.
      - title: Unit closed
        text: the department's minor injuries unit is closed for good
        mark: rise
        lever: service
        change: 0.85
        why: Fewer staff treat the same patients from then on.
