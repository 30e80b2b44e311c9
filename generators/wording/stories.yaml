# Forecast captions whose effect has to be inferred. None says what happens to the readings.
# `event` is a noun phrase such as "a leafleting drive", and `site` has its preposition: "at the station café".
spell:
  train: ["from {first} to {last} inclusive", "for {span} starting {at_first}"]
  validation: ["from {first} until {last} inclusive", "for {span} from {first}"]
  test: ["from {first} through {last}", "over the {span} beginning {at_first}"]
expected-short:
  train: ["{event} is expected {site}."]
  validation: ["There will soon be {event} {site}."]
  test: ["{site}, {event} is on the way."]
expected-long:
  train: ["{event} is expected {site} {window}."]
  validation: ["There will be {event} {site} {window}."]
  test: ["{site}, {event} is due {window}."]

precedent-past:
  train:
    - "So far there have been four events {site}: {events}."
    - "{site}, the diary shows {events}."
  validation: ["These things have happened {site}: {events}."]
  test:
    - "{site}, the period on record saw {events}."
    - "Four things out of the ordinary have taken place {site}: {events}."
# It matches an earlier event in strength, and may be longer or shorter.
precedent:
  train:
    - "Next comes {event} {window}, just as intense as the one that started {at_earlier}."
    - "{event} is planned {window}, with the same intensity as the one that started {at_earlier}."
  validation: ["There will be {event} {window}, no stronger or weaker than the one which set in {at_earlier}."]
  test:
    - "{event} is now due {window}, at the same strength as the one that began {at_earlier}."
    - "The event that began {at_earlier} will be matched in kind and intensity by another {window}."

holiday:
  train:
    - "There is {event} {site} {window}, so expect each of those days to be like a {weekday}."
    - "{site}, {event} is coming {window}. Every one of those days will run like a {weekday}."
  validation: ["There will be {event} {site} {window}, and those days will count as {weekday}s."]
  test:
    - "{site}, there is to be {event} {window}. People will treat each of those days as an ordinary {weekday}."
    - "With {event} {site} {window}, each of those days should pass for a {weekday}."
# It lasts two to five days.
holiday-name:
  train: ["a holiday period", "a run of holidays"]
  validation: ["an official holiday period"]
  test: ["a local holiday period", "a string of local holidays"]
working-weekend-name:
  train: ["a working weekend"]
  validation: ["a weekend of normal work"]
  test: ["a weekend of make-up working days"]
first-weekday:
  train: ["Note that {first} was a Monday."]
  validation: ["As a guide to the weekdays, {first} was a Monday."]
  test: ["For reference, {first} fell on a Monday."]

efforts-past:
  train:
    - "{site}, there has been {event} three times: {efforts}."
    - "{event} has been tried three times {site}, with {efforts}."
  validation: ["On three earlier occasions there was {event} {site}, with {efforts}."]
  test:
    - "{event} has taken place {site} on three occasions, at {efforts}."
    - "{site}, the log lists {event} three times over: {efforts}."
effort:
  train: ["The next is planned {window}, with {amount}.", "There will be another, of {amount}, {window}."]
  validation: ["A fourth, with {amount}, is set to run {window}."]
  test: ["One more is booked {window}, at {amount}.", "The coming one will run at {amount} {window}."]
next-effort:
  train: ["The next is planned {window}.", "There will be another {window}."]
  validation: ["A fourth is set to run {window}."]
  test: ["One more is booked {window}.", "The coming one will run {window}."]
dropouts:
  train:
    - "It was to have {booked} {sources} at {each} each, but {lost} have been withdrawn and the rest will manage only {kept}% of that rate."
  validation:
    - "Of its {booked} {sources}, each rated at {each}, {lost} are out of action, and the others will work at {kept}% of their rating."
  test:
    - "The plan called for {booked} {sources}, each good for {each}. However, {lost} of them will be unavailable, and the remainder will be held to {kept}% of that figure."
two-rates:
  train:
    - "It was to have {some} {sources} at {each} each and {others} more at {other_each} each, but the total has since been cut by {cut}%."
  validation:
    - "Its budget covered {some} {sources} giving {each} apiece, plus {others} giving {other_each} apiece, before {cut}% of the whole was struck out."
  test:
    - "The first draft had {some} {sources} supplying {each} each, and another {others} supplying {other_each} each. The final plan is {cut}% below that total."

rule:
  train:
    - "{site}, there is {event} whenever {gauge} is above {limit}."
    - "The rule {site} is to have {event} for as long as {gauge} is over {limit}."
  validation: ["{event} takes place {site} while {gauge} is higher than {limit}."]
  test:
    - "{site}, there is always {event} while {gauge} exceeds {limit}, and never otherwise."
    - "Standing orders {site} call for {event} during any time that {gauge} stands above {limit}."
gauge-past:
  train: ["So far {gauge} has been {log}."]
  validation: ["The past values of {gauge}, each lasting until the next, are {log}."]
  test: ["With each figure holding until the next, {gauge} has stood at {log}."]
gauge-outlook:
  train: ["It will be {log}."]
  validation: ["Its coming values are {log}."]
  test: ["The outlook, which can be relied on, is {log}."]

# A thread of notes. `date` is that of the note which made the plan.
note-held:
  train: ["There was {event} {site} {window}, with {amount}.", "{event} {site} is over. It ran {window}, with {amount}."]
  validation: ["We had {event} {site} {window}, with {amount}."]
  test: ["{event} ran {site} {window}, at {amount}.", "Just finished {site}: {event}, at {amount} {window}."]
note-planned:
  train: ["{event} is planned {site} {window}, with {amount}.", "{site}, expect {event} {window}, with {amount}."]
  validation: ["We will have {event} {site} {window}, with {amount}."]
  test: ["{event} is booked {site} {window}, at {amount}.", "Agreed: {event} {site}, to run at {amount} {window}."]
note-aside:
  train: ["{site}, {aside} goes up by {percent}% from {first}.", "{site}, {aside} falls by {percent}% from {first}."]
  validation: ["From {first}, {aside} {site} will be {percent}% higher."]
  test: ["As of {first}, {aside} {site} will rise by {percent}%.", "{site}, {aside} is to drop {percent}% as of {first}."]
note-postponed:
  train: ["The plan in the note of {date} is postponed by {span}.", "Put the whole plan in the note of {date} back by {span}."]
  validation: ["What the note of {date} announced will start and end {span} later."]
  test:
    - "The booking in the note of {date} has slipped by {span}. Its length is unchanged."
    - "Everything in the note of {date} will happen {span} later than it says."
note-corrected:
  train: ["Correction: the note of {date} should have said {amount}.", "The plan in the note of {date} now has {amount}."]
  validation: ["Please change the amount in the note of {date} to {amount}."]
  test: ["The figure in the note of {date} was a slip. Read {amount}.", "The booking in the note of {date} is revised to {amount}."]
note-cancelled:
  train: ["The plan in the note of {date} is cancelled.", "Ignore the note of {date}: it is off."]
  validation: ["What the note of {date} announced will not take place."]
  test: ["The booking in the note of {date} has been called off.", "We are no longer going ahead with what the note of {date} set out."]
