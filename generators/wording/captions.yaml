# Sentences of captions. A series is described only in the wordings of its own split.
# A setting may be plural, and may end in a clause such as ", which is filtered on a schedule". So it is never the
# subject of a verb, and punctuation always follows it.
opening:
  train:
    - "This series shows {setting}, in {unit}, recorded every {step} from {start} to {end}."
    - "Here is a record of {setting}, from {start} to {end}, with one reading every {step}, in {unit}."
    - "The data track {setting}, in {unit}, every {step}, beginning {at_start} and ending {at_end}."
    - "Every {step} from {start} to {end}, a reading in {unit} was taken of {setting}."
    - "These {count} readings, one every {step} starting {at_start}, give {setting}, in {unit}."
  validation:
    - "A log of {setting}, in {unit}, runs from {start} to {end} with an entry every {step}."
  test:
    - "Between {start} and {end}, the record follows {setting}; values are in {unit} and come every {step}."
    - "Taken every {step} from {start} until {end} and given in {unit}, the readings chart {setting}."
cause:
  train:
    - "{at}, {cause}."
    - "Starting {at}, {cause}."
    - "Things change {at}, when {cause}."
    - "The main event begins {at}: {cause}."
  validation:
    - "The turning point comes {at}, when {cause}."
  test:
    - "What sets this record apart starts {at}: {cause}."
    - "Beginning {at}, {cause}."
effect:
  train:
    - "As a result, the series {mark}."
    - "The series then {mark}."
    - "In response, the curve {mark}."
  validation:
    - "Because of this, the series {mark}."
  test:
    - "The trace {mark} in consequence."
    - "It shows in the data: the record {mark}."
ending:
  train:
    - "This lasts about {span}."
    - "The episode is over by about {until}."
  validation:
    - "It goes on for roughly {span}."
  test:
    - "The disturbance ends around {until}."
    - "All told, it takes some {span}."
cycle:
  train:
    - "A cycle repeats every {span}."
    - "The readings rise and fall with a period of {span}."
    - "There is a regular pattern that comes round every {span}."
  validation:
    - "One full cycle takes {span}."
  test:
    - "A recurring rhythm of {span} underlies the values."
    - "Peaks of the regular cycle lie {span} apart."
drift:
  train:
    - "Apart from the event, the level drifts slowly {direction}."
    - "There is also a slow {direction} trend."
  validation:
    - "In the background, the values creep {direction}."
  test:
    - "A gentle {direction} drift runs beneath all this."
noisy:
  train:
    - "The readings are noisiest from {first} to {last}."
    - "Between {first} and {last} the values jump about more than elsewhere."
  validation:
    - "The scatter is greatest from {first} to {last}."
  test:
    - "The stretch from {first} to {last} is the most jittery."
strays:
  train:
    - "A stray reading stands out {at}."
    - "The sensor reports a one-off high value {at}."
  validation:
    - "An isolated outlier appears {at}."
  test:
    - "A lone reading sticks up above its neighbours {at}."
extremes:
  train:
    - "The highest reading, {high}, is reached {at_high}, and the lowest, {low}, {at_low}."
    - "Values range from {low} to {high} and average {mean}."
    - "The series averages {mean}, peaks at {high} {at_high} and bottoms out at {low}."
    - "It begins at {first} and ends at {last}, with a maximum of {high} and a minimum of {low}."
  validation:
    - "The mean is {mean}; no reading is under {low} or over {high}."
  test:
    - "Around an average of {mean}, it goes as low as {low} ({at_low}) and as high as {high} ({at_high})."
    - "The extremes are {low} and {high}, and the final reading is {last}."
short:
  train:
    - "This series shows {setting}; partway through, {cause}."
    - "In this record of {setting}, {cause}."
    - "The data track {setting}; along the way, {cause}."
  validation:
    - "This is a log of {setting}; at one point, {cause}."
  test:
    - "The readings follow {setting}; at some stage, {cause}."
    - "These measurements trace {setting}, and at some point {cause}."
short-plain:  # one wording each
  train: ["This series shows {setting}."]
  validation: ["This is a log of {setting}."]
  test: ["The readings follow {setting}."]
known-before:
  train: ["{at}, {cause}."]
  validation: ["It is on record that {at}, {cause}."]
  test: ["The log notes one event, which begins {at}: {cause}."]
over:
  train: ["That is over, and is not expected to happen again."]
  validation: ["The episode has passed."]
  test: ["No repeat is foreseen."]
in-force:
  train: ["That has not ended yet."]
  validation: ["It is still going on."]
  test: ["This still holds at the latest reading."]
adjusted:
  train:
    - "Along the way, {input} changes several times."
    - "It responds to several changes in {input}."
  validation: ["Over the record, {input} goes through a few changes."]
  test: ["Several shifts in {input} shape the curve."]
twin-changed:
  train:
    - "In this what-if version, {input} is {higher} from {first} to {last}, and all else is the same."
  validation: ["This is the counterfactual in which {input} is {higher} between {first} and {last}."]
  test: ["The one departure from the actual record is that {input} is {higher} from {first} until {last}."]
twin-delayed:
  train: ["In this what-if version, each of those changes comes {span} {later}, and all else is the same."]
  validation: ["This is the counterfactual in which every change happens {span} {later}."]
  test: ["The one departure from the actual record is that those shifts arrive {span} {later}."]
