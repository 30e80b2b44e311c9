# The wording of questions.
# Frames for a user's own measure, which names what it asks for.
ask:
  train: ["What is {what}?", "Find {what}."]
  validation: ["Work out {what}."]
  test: ["Can you tell {what}?"]
pick:
  train: ["Which window is {what}?"]
  validation: ["Which of the four windows is {what}?"]
  test: ["Of these windows, which is {what}?"]
rounding:
  train: ["Round to the nearest {step}."]
  validation: ["Give it to the nearest {step}."]
  test: ["Answer to the nearest {step}."]
during:
  train: ["from {first} to {last} inclusive", "from {first} to {last} (both included)"]
  validation: ["from {first} up to and including {last}"]
  test: ["from {first} through {last}"]
etiology:
  train: ["Which of these happened?", "Which event produced this series?", "What best explains this series?"]
  validation: ["Which account fits these readings?"]
  test: ["Which of these caused what the series shows?", "Which description matches the series?"]

# Each kind's whole question. {0}, {1} and {2} are its stretches or moments. In half of the questions, {highest},
# {lowest}, {top}, {above}, {rise} and {higher} turn into their opposites.
question-value-at:
  train: ["What was the reading {0}?"]
  validation: ["What did the series read {0}?"]
  test: ["What value was recorded {0}?"]
question-extreme-value:
  train: ["What was the {highest} reading {0}?"]
  validation: ["What {top} did the series reach {0}?"]
  test: ["What was the {highest} value recorded {0}?"]
question-extreme-time:
  train: ["Take the readings {0}. How long after the first of them did the {highest} one come?"]
  validation: ["Consider the readings {0}. How far into that time did the series reach its {top}?"]
  test: ["Look at the values {0}. How long after the start of that window was the {highest} one recorded?"]
question-mean:
  train: ["What was the average reading {0}?"]
  validation: ["What did the readings {0} average?"]
  test: ["What was the mean of the values {0}?"]
question-median:
  train: ["What was the median reading {0}?"]
  validation: ["What is the median of the readings {0}?"]
  test: ["What was the median of the values {0}?"]
question-count-beyond:
  train: ["How many readings {0} were {above} {level}?"]
  validation: ["How many times did the series read {above} {level} {0}?"]
  test: ["Of the values {0}, how many were {above} {level}?"]
question-share-beyond:
  train: ["What percentage of all the readings are {above} {level}?"]
  validation: ["In percent, how many of the readings lie {above} {level}?"]
  test: ["For what percentage of the whole record is the series {above} {level}?"]
question-first-crossing:
  train: ["Take the readings {0}. How long after the first of them did the series first go {above} {level}?"]
  validation: ["Consider the readings {0}. How far into that time did one first come in {above} {level}?"]
  test: ["Look at the values {0}. Counting from the start of that window, how long did it take to get a value {above} {level}?"]
question-sharpest-move:
  train: ["Take the readings {0}, and find the largest {rise} from one reading to the next. How long after the first reading did that {rise} end?"]
  validation: ["Consider the readings {0}. How far into that time is the reading that ends the sharpest one-step {rise}?"]
  test: ["Look at the values {0}. How long after the start of that window was the biggest {rise} between two consecutive values completed?"]
question-fitted-change:
  train: ["If you fit a least-squares line to the readings {0}, how much does the line change from the first reading to the last?"]
  validation: ["Fit a straight line by least squares to the readings {0}. What is its total change over that time?"]
  test: ["By how much does the least-squares trend line through the values {0} go up or down, from end to end?"]
question-moves-one-way:
  train: ["Among the readings {0}, how many times does the series {rise} from one to the next? An unchanged reading does not count."]
  validation: ["How many one-step {rise}s are there among the readings {0}? Two equal readings make no {rise}."]
  test: ["Of the values {0}, how many are {higher} than the one just before? Leave out the first, and any that are equal to the one before."]
question-seasonal-change:
  train: ["The series has a cycle: a pattern that repeats at a fixed interval, such as every day or every week. How much did the series change from the reading {0} to the reading exactly one cycle later?"]
  validation: ["These readings follow a cycle, meaning a pattern that comes round again at a fixed interval. Starting from the reading {0}, what is the change over exactly one cycle?"]
  test: ["One cycle is the time that the regular pattern in this series takes to repeat. How far up or down from the value {0} is the value one cycle later?"]
question-seasonal-mean:
  train: ["The series has a cycle: a pattern that repeats at a fixed interval, such as every day or every week. What is the average of the reading {0} and the readings exactly one and two cycles later?"]
  validation: ["These readings follow a cycle, meaning a pattern that comes round again at a fixed interval. What do the reading {0} and those at the same point of the next two cycles average?"]
  test: ["One cycle is the time that the regular pattern in this series takes to repeat. Take the value {0}, and the values one and two cycles after it. What is the mean of the three?"]
question-farthest-reading:
  train: ["Take the readings {0}. How long after the first of them comes the one that is farthest from their median, in either direction?"]
  validation: ["Consider the readings {0}. How far into that time is the one that differs most from their median?"]
  test: ["Look at the values {0}. How long after the start of that window did the series stray farthest from the window's median, up or down?"]
question-range:
  train: ["How far apart were the highest and lowest readings {0}?"]
  validation: ["By how much did the highest reading {0} exceed the lowest?"]
  test: ["What was the difference between the largest and smallest values {0}?"]
question-mean-move:
  train: ["Among the readings {0}, how much did the series move from one to the next on average, ignoring direction?"]
  validation: ["Up or down, how large was the average step between neighbouring readings {0}?"]
  test: ["What was the mean absolute change between consecutive values {0}?"]
question-turning-points:
  train: ["How many readings {0} are {higher} than both their neighbours? Leave out the first and last, and any that equal a neighbour."]
  validation: ["Not counting the two ends, how many readings {0} are strictly {higher} than the ones on either side?"]
  test: ["Of the values {0}, how many are strictly {higher} than both the one before and the one after? Skip the first and the last."]
question-peak-to-trough:
  train: ["Take the readings {0}. How long before or after the lowest one did the highest one come?"]
  validation: ["Consider the readings {0}. By how long did their maximum precede or follow their minimum?"]
  test: ["Look at the values {0}. How long before or after the smallest was the largest recorded?"]
question-warning-time:
  train: ["Take the readings {0}. Once the series first went {above} {level}, how long did it take to reach the {highest} of them?"]
  validation: ["Consider the readings {0}. How long before their {top} did the first one {above} {level} come?"]
  test: ["Look at the values {0}. How much time passed between the first one {above} {level} and the {highest} one?"]
question-peak-excess:
  train: ["Take the readings {0}. How far {above} their average is the {highest} one?"]
  validation: ["How far is the {top} of the readings {0} from their average?"]
  test: ["By how much does the {highest} of the values {0} lie {above} their mean?"]
question-largest-swing:
  train: ["Among the readings {0}, what was the largest {rise} from any one to any later one?"]
  validation: ["How big was the largest {rise} {0}, from an earlier reading to any later one?"]
  test: ["Look at the values {0}. How large is the biggest {rise} between two of them, whether or not they are consecutive?"]
question-recovery-time:
  train: ["After its {lowest} reading {0}, how long did the series take to get {above} {level}?"]
  validation: ["Find the {lowest} reading {0}. How long after it did the next reading {above} {level} come?"]
  test: ["How much time passed between the {lowest} value {0} and the next value {above} {level}?"]
question-longest-spell:
  train: ["Among the readings {0}, what is the largest number in a row that were {above} {level}?"]
  validation: ["For how many readings in a row, at most, did the series stay {above} {level} {0}?"]
  test: ["Look at the values {0}. How many of them make up the longest unbroken run {above} {level}?"]
question-after-extreme:
  train: ["Find the {highest} reading {0}. How far is it {above} the reading {span} later?"]
  validation: ["By how much does the {highest} reading {0} differ from the reading {span} after it?"]
  test: ["Look for the {highest} value {0}. How far {above} the value recorded {span} later does it lie?"]
question-before-extreme:
  train: ["Find the {highest} reading {0}. How far is it {above} the average of the {steps} readings just before it?"]
  validation: ["By how much does the {highest} reading {0} differ from the average of the {steps} that lead up to it?"]
  test: ["Look for the {highest} value {0}. By how much is it {above} the mean of the {steps} values directly before it?"]
question-best-run:
  train: ["Among the readings {0}, find the {steps} in a row with the {highest} average. How long after the first reading do they begin?"]
  validation: ["Consider the readings {0}. How far into that time does the run of {steps} with the {highest} average start?"]
  test: ["Look at the values {0}. How long after the start of that window do the {steps} consecutive values with the {highest} mean begin?"]
question-mean-excess:
  train: ["Take the readings {0} that were {above} {level}. How far {above} it were they, on average?"]
  validation: ["When the series was {above} {level} {0}, by how much was it so on average?"]
  test: ["Some of the values {0} lie {above} {level}. What is their mean distance from that level?"]
question-net-change:
  train: ["How much did the series change from the reading {0} to the reading {1}?"]
  validation: ["What was the net change between the reading {0} and the one {1}?"]
  test: ["How far up or down from the value {0} was the value {1}?"]
question-direction-pattern:
  train: ["Average the readings in each of three windows: {0}; {1}; and {2}. Which way did the average move from each window to the next?"]
  validation: ["Compare the average readings {0}, then {1}, then {2}. Did they go up or down each time?"]
  test: ["One window runs {0}, a second {1}, and a third {2}. Did the mean go up or down from each window to the next?"]
question-level-change:
  train: ["Compare the readings {0} with those {1}. How much did the average change?"]
  validation: ["Compared with the average {0}, how far up or down was the average {1}?"]
  test: ["By how much did the mean go up or down, between the values {0} and those {1}?"]
question-peak-growth:
  train: ["Compare the readings {0} with those {1}. By what percentage did the highest reading change?"]
  validation: ["Compared with the highest reading {0}, how far up or down in percent was the highest reading {1}?"]
  test: ["Take the largest value {0} as the base. What is the percentage change to the largest value {1}?"]
question-extreme-stretch:
  train: ["Which window had the {highest} average reading?"]
  validation: ["In which window did the readings average {highest}?"]
  test: ["In which window was the mean {highest}?"]
question-widest-stretch:
  train: ["In which window were the highest and lowest readings farthest apart?"]
  validation: ["Which window has the largest gap between its top and bottom readings?"]
  test: ["Which window had the biggest difference between its largest and smallest values?"]
question-steepest-stretch:
  train: ["In which window did the series {rise} the most from its first reading to its last?"]
  validation: ["Which window ends with the largest {rise} on its first reading?"]
  test: ["Comparing only its first and last values, which window shows the biggest {rise}?"]
question-event-onset:
  train: ["At some point the series departs from its earlier behaviour. Roughly when does that begin?"]
  validation: ["One unusual event shows in these readings. At about what time does it set in?"]
  test: ["Something changes the behaviour of this series once. Around when does the change start?"]
question-event-shape:
  train: ["Which best describes the main event in this series?"]
  validation: ["What is the most notable thing that these readings do?"]
  test: ["What happens to the series during this record?"]
question-event-duration:
  train: ["At some point the series departs from its usual behaviour. Roughly how long does that last?"]
  validation: ["One unusual event shows in these readings. About how long does it go on?"]
  test: ["Something changes the behaviour of this series once. For about how long is the series affected?"]
question-period:
  train: ["The series has a cycle: a pattern that repeats at a fixed interval. Roughly how long is that interval?"]
  validation: ["These readings follow a cycle, meaning a pattern that comes round again at a fixed interval. About how long is one cycle?"]
  test: ["One cycle is the time that the regular pattern in this series takes to repeat. About how long is that?"]
question-noisy-quarter:
  train: ["Noise is the random jitter from one reading to the next, apart from any trend or repeating pattern. In which quarter of the record is it strongest?"]
  validation: ["In which quarter do the readings scatter most from one to the next, once any trend and repeating pattern are set aside?"]
  test: ["Which quarter of the record is the noisiest, in that its values jump about the most around the underlying pattern?"]
question-stray-time:
  train: ["An outlier is a single reading that stands far above the readings on both sides of it. When does this series have one?"]
  validation: ["Call a reading an outlier if it alone jumps far above both its neighbours. At what time is the only one here?"]
  test: ["Here an outlier is a lone value that is much higher than the values just before and after it. When was the one outlier recorded?"]
question-stray-count:
  train: ["An outlier is a single reading that stands far above the readings on both sides of it. How many does this series have?"]
  validation: ["Call a reading an outlier if it alone jumps far above both its neighbours. How many outliers are there?"]
  test: ["Here an outlier is a lone value that is much higher than the values just before and after it. How many outliers does the record contain?"]
question-first-difference:
  train: ["When do the two series first differ?"]
  validation: ["At what time do the two series first give different readings?"]
  test: ["When does Series 2 first depart from Series 1?"]
question-identical-count:
  train: ["How many of the readings {0} are the same in both series?"]
  validation: ["How many times {0} do the two series give the same reading?"]
  test: ["At how many of the moments {0} are Series 1 and Series 2 exactly equal?"]
question-untouched-times:
  train: ["Do the two series have the same reading {0}? What about {1}?"]
  validation: ["Compare the two series {0} and {1}. Where do they differ?"]
  test: ["Are Series 1 and Series 2 equal {0}? And are they equal {1}?"]
question-rejoin-time:
  train: ["When are the two series more than {gap} apart for the last time?"]
  validation: ["At what time is the last gap of more than {gap} between the two series?"]
  test: ["When do Series 1 and Series 2 last differ by over {gap}?"]
question-longest-agreement:
  train: ["Among the readings {0}, for how many in a row at most do the two series stay within {gap} of each other?"]
  validation: ["What is the largest number of readings in a row {0} at which the two series are within {gap}?"]
  test: ["Look at the values {0}. How many of them make up the longest unbroken run in which Series 2 is within {gap} of Series 1?"]
question-gap-at:
  train: ["What is the reading of Series 2 minus that of Series 1 {0}?"]
  validation: ["How far up or down from Series 1 is Series 2 {0}?"]
  test: ["By how much did the change move the value {0}, going from Series 1 to Series 2?"]
question-mean-gap:
  train: ["How much does the average reading {0} change from Series 1 to Series 2?"]
  validation: ["On average, how far up or down from Series 1 is Series 2 {0}?"]
  test: ["What is the mean of Series 2 minus the mean of Series 1 {0}?"]
question-largest-gap:
  train: ["Where the two series are farthest apart {0}, what is Series 2 minus Series 1?"]
  validation: ["At their widest gap {0}, how far up or down from Series 1 is Series 2?"]
  test: ["Find the moment {0} at which Series 1 and Series 2 differ most. What is Series 2 minus Series 1 then?"]
question-percent-effect:
  train: ["By what percentage does the total of the readings {0} change from Series 1 to Series 2?"]
  validation: ["Add up the readings {0}. In percent, how far up or down from Series 1 is Series 2?"]
  test: ["Taking Series 1 as the base, what is the percentage change in the sum of the values {0} in Series 2?"]
question-apart-count:
  train: ["At how many of the readings {0} are the two series more than {gap} apart?"]
  validation: ["How many times {0} is the gap between the two series more than {gap}?"]
  test: ["At how many of the moments {0} do Series 1 and Series 2 differ by over {gap}?"]
question-extreme-change:
  train: ["How much does the {highest} reading {0} change from Series 1 to Series 2?"]
  validation: ["Take each series' {top} {0}. How far up or down from that of Series 1 is that of Series 2?"]
  test: ["Look at the values {0}. What is the {top} of Series 2 minus the {top} of Series 1?"]
question-range-change:
  train: ["How much does the range of the readings {0} change from Series 1 to Series 2? The range is the highest reading minus the lowest."]
  validation: ["How far up or down from the range of Series 1 {0} is that of Series 2? By range we mean the top reading less the bottom one."]
  test: ["Look at the values {0}. What is the range of Series 2 minus the range of Series 1? A range is the largest value minus the smallest."]
question-threshold-effect:
  train: ["Count the readings {0} that are {above} {level}. How does that count change from Series 1 to Series 2?"]
  validation: ["How many more or fewer readings {0} are {above} {level} in Series 2 than in Series 1?"]
  test: ["Look at the values {0}. What is the number {above} {level} in Series 2, minus that number in Series 1?"]
question-gap-at-extreme:
  train: ["When Series 1 has its {highest} reading {0}, what is Series 2 minus Series 1?"]
  validation: ["Find the {highest} reading of Series 1 {0}. How far up or down from it is Series 2 at that time?"]
  test: ["Look at the values {0}. At the moment when Series 1 is at its {top}, what is Series 2 minus Series 1?"]
question-gap-growth:
  train: ["Take the gap as Series 2 minus Series 1. Compare the gaps {0} with those {1}. How much does the average gap change?"]
  validation: ["Compared with its average {0}, how far up or down is the average of Series 2 minus Series 1 {1}?"]
  test: ["The effect of the change is Series 2 minus Series 1. By how much does the mean effect go up or down, between the values {0} and those {1}?"]
question-input-delay:
  train: ["How much earlier or later do the changes in {input} come in Series 2 than in Series 1?"]
  validation: ["By how long are the changes in {input} brought forward or put back in Series 2?"]
  test: ["Compared with Series 1, how much sooner or later does each shift in {input} happen in Series 2?"]
