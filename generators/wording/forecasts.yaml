# Forecast captions: only what a person could know at the origin. `event` is a scenario's notice, such as "a strike".
metadata:
  train: ["The readings give {setting}, in {unit}, every {step}."]
  validation: ["This is a log of {setting}, taken every {step} in {unit}."]
  test: ["The record follows {setting}; values are in {unit} and come every {step}."]
window:
  train: ["from {first} to {last}", "between {first} and {last}", "for {span} starting {at_first}"]
  validation: ["from {first} until {last} inclusive", "for {span} from {first}"]
  test: ["from {first} through {last}", "over the {span} beginning {at_first}", "from {first} up to and including {last}"]

# Sizes. Each completes "readings are expected to be ...".
percent-up:
  train: ["about {percent}% higher than usual", "up by {percent}%", "{percent}% above normal"]
  validation: ["{percent} percent higher"]
  test: ["some {percent}% over the ordinary level", "raised by roughly {percent}%"]
percent-down:
  train: ["about {percent}% lower than usual", "down by {percent}%", "{percent}% below normal"]
  validation: ["{percent} percent lower"]
  test: ["some {percent}% under the ordinary level", "reduced by roughly {percent}%"]
multiple:
  train: ["{times} times the usual level", "about {times} times as high as normal"]
  validation: ["{times} times what they would otherwise be"]
  test: ["around {times} times their ordinary size"]
amount-up:
  train: ["about {amount} higher than usual", "up by {amount}"]
  validation: ["{amount} above normal"]
  test: ["some {amount} over the ordinary level", "raised by roughly {amount}"]
amount-down:
  train: ["about {amount} lower than usual", "down by {amount}"]
  validation: ["{amount} below normal"]
  test: ["some {amount} under the ordinary level", "reduced by roughly {amount}"]
zero:
  train: ["zero", "down to nothing"]
  validation: ["at zero"]
  test: ["nil", "zero throughout"]
vague-up:
  train: ["higher than usual", "well above normal"]
  validation: ["raised"]
  test: ["markedly over the ordinary level"]
vague-down:
  train: ["lower than usual", "well below normal"]
  validation: ["lowered"]
  test: ["markedly under the ordinary level"]

scheduled:
  train:
    - "{event} is planned {window}. Readings are expected to be {size} during it."
    - "Because of {event} {window}, values will be {size}."
    - "Expect readings to be {size} {window}, owing to {event}."
  validation: ["There will be {event} {window}, when the values should be {size}."]
  test:
    - "Notice has been given of {event} {window}. While it lasts, the figures are likely to be {size}."
    - "{window}, {event} is due to leave the figures {size}."
scheduled-short:
  train: ["{event} is planned."]
  validation: ["There will be {event} soon."]
  test: ["Notice has been given of {event}."]
one-off:
  train:
    - "There was {event} {window}, which was expected to leave readings {size}. It will not happen again."
    - "{window}, {event} was forecast to make values {size}. That was a one-off."
  validation: ["The values {window} reflect {event}, when they were meant to be {size}. It is over."]
  test:
    - "{event} took place {window}, with the figures projected to be {size}. No repeat is foreseen."
    - "The figures {window} were due to be {size} on account of {event}, which has now finished for good."
one-off-short:
  train: ["There was {event} recently, which will not happen again."]
  validation: ["The recent past includes {event}, now over."]
  test: ["{event} has just finished, and no repeat is foreseen."]
temporary:
  train:
    - "{event} began {at_first} and lasts until {last}. Readings are {size} while it lasts, and then return to normal."
    - "Since {first}, {event} has kept values {size}. It ends after {last}."
  validation: ["Owing to {event}, values are {size} from {first} until {last} inclusive, and normal afterwards."]
  test:
    - "{event} has been under way since {first}, leaving the figures {size}. It runs through {last} and no longer."
    - "The figures have been {size} since {first} on account of {event}, which carries on up to and including {last}."
temporary-short:
  train: ["{event} is going on now and will end soon."]
  validation: ["The latest values reflect {event}, which is nearly over."]
  test: ["{event} is under way but will not last much longer."]
cap:
  train: ["From {first} on, readings will be capped at {limit}.", "Starting {at_first}, values cannot exceed {limit}."]
  validation: ["An upper limit of {limit} applies from {first}."]
  test: ["A ceiling of {limit} takes effect {at_first}.", "As of {first}, the figures will be held to {limit} at most."]
floor:
  train: ["From {first} on, readings will not fall below {limit}.", "Starting {at_first}, values will be at least {limit}."]
  validation: ["A lower limit of {limit} applies from {first}."]
  test: ["A floor of {limit} takes effect {at_first}.", "As of {first}, the figures will be kept at {limit} or more."]
bound-long:
  train: ["From {first} on, readings will be subject to {bound}."]
  validation: ["There is {bound} on the values from {first}."]
  test: ["As of {first}, {bound} will be enforced."]
bound-short:
  train: ["Readings will soon be subject to {bound}."]
  validation: ["There will be {bound} on the values."]
  test: ["Before long, {bound} will be enforced."]
long-cycle:
  train:
    - "The series follows a slow cycle of {span} that peaks {at_peak}, moving {swing} above and below the average."
    - "There is a long cycle with a period of {span} and an amplitude of {swing}. One of its peaks is {at_peak}."
  validation: ["A slow wave, {span} long, lifts and lowers the values by {swing} and is highest {at_peak}."]
  test:
    - "The figures ride on a slow oscillation that repeats every {span}, reaches a crest {at_peak} and swings {swing} either way."
long-cycle-long:
  train: ["The series follows a slow cycle of {span} that peaks {at_peak}."]
  validation: ["A slow wave, {span} long, is highest {at_peak}."]
  test: ["The figures ride on a slow oscillation that repeats every {span} and reaches a crest {at_peak}."]
long-cycle-short:
  train: ["The series follows a cycle that is longer than the record so far."]
  validation: ["A wave too slow to be seen whole runs through the values."]
  test: ["The figures ride on an oscillation that outlasts the history."]

# True of every generated record, and of no use to a forecast. They are the placebos of captions that give no time.
irrelevant:
  train:
    - "The first reading was taken {at_start}."
    - "The record so far holds {count} readings."
    - "Readings are {gap} apart."
    - "The unit is {unit}."
    - "The values are listed in time order, oldest first, and each has been rounded in the same way."
    - "Nothing was left out."
    - "Reading number {number} belongs to {when}."
  validation:
    - "The log opens {at_start}."
    - "There are {count} entries up to now."
    - "Entries are spaced {gap} apart."
    - "The log is in {unit}."
    - "The oldest entry comes first and the newest last, with the same rounding used for all of them."
    - "No entry is blank."
    - "Entry {number} is the one for {when}."
  test:
    - "Record-keeping started {at_start}."
    - "To date, {count} figures have been written down."
    - "Each figure comes {gap} after the one before it."
    - "All figures use one unit."
    - "The figures appear in the order in which they were taken, and all are given to the same precision."
    - "None is missing."
    - "Counting from the top, figure {number} is that of {when}."
