# Model-written captions for benchmarks/captions.py, in free prose and not drawn from patch-text's training grammar.
# `development` guided changes to the grammar. `final` was only ever scored as a whole.
# {a} and {b} are the first and last time affected, {c} the first time after, {n} the length, {p} a percentage,
# {k} a multiple, {d} an amount and {v} a level.
development:
  zero:
    - The shop is shut from {a} to {b}.
    - We're closing for a refit on {a} and will open our doors again on {c}.
    - The whole system goes down for maintenance between {a} and {b}, so nothing will be recorded.
    - No bikes can be hired from {a} through {b} while the docks are replaced.
    - "Planned outage: {a} - {b}. Output will be nil."
    - Operations are suspended for {n} beginning {a}.
    - The transformer will be de-energised from {a} until {b} inclusive, and its load will be 0.
    - Staff are on strike from {a} to {b} and the site won't be operating.
    - Closed {a} to {b} for the holidays
    - Between {a} and {b} the line is out of service and carries no traffic whatsoever.
  up:
    - A street festival should push demand up {p}% between {a} and {b}.
    - Marketing reckon the campaign, live from {a} to {b}, is worth an extra {p}%.
    - From {a} until {b} we anticipate {p} percent more customers than we'd normally get.
    - The metro is closed from {a} to {b}, which will increase rentals by {p}%.
    - Load will run {p}% above its usual level for {n} from {a}, because a neighbouring substation is offline.
    - "{a} to {b}: trade fair in town, demand +{p}%."
    - A promotion begins on {a} and finishes on {b}. In our experience these give a {p}% lift.
  down:
    - Heavy snow is forecast from {a} to {b}; usage typically falls {p}% in such weather.
    - With half of the stations out of action between {a} and {b}, expect {p}% fewer trips.
    - Demand will be down by roughly {p}% over the period {a} to {b}.
    - The factory moves to short-time working for {n} starting {a}, cutting consumption by {p}%.
    - Roadworks outside ({a} to {b}) are likely to cost us {p}% of our trade.
    - We are bracing for a {p}% slump from {a} through {b}.
  times:
    - Between {a} and {b}, demand will be {k} times what it usually is.
    - The championship runs from {a} to {b} and multiplies traffic by {k}.
    - Expect {k}x the normal volume from {a} to {b}.
  add:
    - A new customer will draw an additional {d} units from {a} to {b}.
    - From {a} through {b} every reading will be {d} higher than it otherwise would.
  cap:
    - From {a}, a limiter keeps the load from going over {v}.
    - Capacity is restricted to {v} starting {a}.
    - As of {a} we can serve no more than {v}.
    - New rules mean that values can't be above {v} from {a} onwards.
  floor:
    - From {a} a contract guarantees a minimum of {v}.
    - Starting {a}, the level won't be allowed to drop under {v}.
  past_up:
    - The spike from {a} to {b} was a one-off caused by a festival, which added {p}%.
    - Between {a} and {b} a billing error inflated the numbers by {p}%. It has been corrected.
    - Numbers were unusually high from {a} to {b} because of a conference that won't be back.
  past_zero:
    - We were closed from {a} to {b} after a burst pipe, and are now trading normally.
    - The meter was offline between {a} and {b}, hence the zeros.
  ending:
    - Building work has knocked {p}% off demand since {a}. The builders leave after {b}.
    - Since {a} we have been running {p}% below normal owing to a shortage; supply is restored on {c}.
    - Restrictions introduced on {a} are holding usage {p}% down. They expire at the end of {b}.
  placebo:
    - Our accountant is on holiday from {a} to {b}.
    - The company was founded in 1987 and employs 240 people.
    - The closure planned for {a} to {b} has been cancelled.
    - A shop in another town is shut from {a} to {b}.
    - The data were exported on {a} by the analytics team.
    - A new logo will be unveiled on {a}.
    - The office walls are being painted blue between {a} and {b}.
    - Some {p}% of our staff cycle to work.
    - The mayor will give a speech about libraries on {a}.
    - This series is published under an open licence and updated every 7 days.
    - The chess club meets from {a} to {b}, as it does each year.
    - Gold prices rose by {p}% in Australia last year.
final:
  zero:
    - The station will be closed to everyone from {a} up to and including {b}.
    - Because of flooding repairs there is no service between {a} and {b}.
    - Production halts on {a} and picks up again on {c}.
    - Everything gets switched off for {n}, starting on {a}.
    - Don't expect any sales from {a} to {b}, as the premises are being rewired.
    - The plant is down for its annual overhaul from {a} until {b}.
    - From {a} to {b} the fleet is withdrawn, so the count will be zero.
    - Management has decided to shut the doors between {a} and {b}.
  up:
    - Fares are waived from {a} to {b}, and ridership ought to go up by {p}% as a result.
    - Hot weather between {a} and {b} will drive consumption {p}% higher.
    - Our planners have pencilled in a {p}% increase for {a} through {b}.
    - For {n} from {a}, a visiting fleet boosts demand by about {p} per cent.
    - The school holidays ({a} - {b}) bring {p}% more business.
  down:
    - A price hike in force from {a} to {b} is predicted to shave {p}% off demand.
    - Usage is going to sag by {p}% between {a} and {b} while the campus is empty.
    - One of the lines is being serviced from {a} until {b}, so throughput will be {p}% lower.
    - Storms will keep people at home from {a} to {b}. We think that means a drop of {p}%.
    - Starting {a} and for {n}, volumes shrink {p}%.
  times:
    - The load is set to reach {k} times its ordinary level from {a} to {b}.
    - During the expo, from {a} to {b}, we will be {k} times as busy as normal.
  add:
    - A test rig adds a constant {d} to the readings between {a} and {b}.
    - Between {a} and {b}, count on {d} more than usual.
  cap:
    - Beginning {a}, the grid operator limits us to {v} at most.
    - There is a hard ceiling of {v} from {a}.
    - From {a} on, anything above {v} is impossible.
  floor:
    - From {a} onward the value is never less than {v}.
    - A standing order means at least {v} from {a}.
  past_up:
    - A viral video sent demand up {p}% from {a} to {b}; the excitement has died down.
    - Disregard the surge between {a} and {b}, which was due to a one-time giveaway.
  past_zero:
    - A power failure stopped everything from {a} to {b}. That's been sorted out.
    - The site had to close between {a} and {b}, an event we don't expect to see again.
  ending:
    - A diversion in place since {a} has reduced traffic by {p}%. It will be removed after {b}.
    - Demand has been {p}% under par since {a} because of a dispute, but should bounce back on {c}.
  placebo:
    - The head of finance retires on {a} after 31 years.
    - A documentary about the region airs from {a} to {b}.
    - The strike announced for {a} to {b} was called off.
    - Our sister site overseas expects a {p}% rise from {a} to {b}; we are not affected.
    - The figures are kept in a database that was set up in 2009.
    - Staff will get new uniforms on {a}.
    - The cafeteria is trying out a vegetarian menu between {a} and {b}.
    - In a recent poll, {p}% of people said they like the colour green.
    - The quarterly newsletter goes out on {a} to 1,200 subscribers.
    - An art class is being held upstairs for {n} from {a}.
