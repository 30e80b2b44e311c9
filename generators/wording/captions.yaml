# Sentences of captions. A series is described only in the wordings of its own split.
opening:
  train:
    - "This series shows {setting}, in {unit}, recorded every {step} from {start} to {end}."
    - "Here is {setting} from {start} to {end}, with one reading every {step}, in {unit}."
    - "The data track {setting} ({unit}) every {step}, beginning {at_start} and ending {at_end}."
    - "Every {step} from {start} to {end}, {setting} was logged in {unit}."
    - "These {count} readings, one every {step} starting {at_start}, give {setting} in {unit}."
  validation:
    - "A log of {setting}, in {unit}, runs from {start} to {end} with an entry every {step}."
  test:
    - "The record follows {setting} between {start} and {end}; values are in {unit} and come every {step}."
    - "Measured every {step} and given in {unit}, {setting} is charted from {start} until {end}."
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
    - "{setting}, when {cause}."
    - "{setting}; partway through, {cause}."
    - "What happens to {setting} when {cause}."
  validation:
    - "{setting} over a time in which {cause}."
  test:
    - "A record of {setting} during which {cause}."
    - "How {setting} responds when {cause}."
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
