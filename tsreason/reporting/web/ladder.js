// A ladder item: a strip for each channel, with the truth and one model's answer drawn on them.

const MARK_STYLES = {
  truth: { colour: INK, tone: "truth", sign: "▼" },
  hit: { colour: "#0b8a6f", tone: "good", sign: "✓" },
  wrong: { colour: "#c7391f", tone: "bad", sign: "✗" },
};
const FEW_CHANNELS = 3; // more than this go in two columns
const FEW_ROWS = 40; // each of these gets a dot
const SMALL_TEXT = { "font-family": "Inter, 'Helvetica Neue', Arial, sans-serif", "font-size": 10.5, fill: SOFT };

const markChip = (mark) => chip(`${MARK_STYLES[mark.role].sign} ${mark.text}`, MARK_STYLES[mark.role].tone);
const picture = (width, height, label, ...parts) =>
  svg("svg", { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": label, ...SMALL_TEXT }, parts.flat(2));

// The truth points down from the top and a claim points up from the bottom, so that both show at the same place.
function markLine(mark, x, top, bottom) {
  const { colour } = MARK_STYLES[mark.role], isTruth = mark.role === "truth";
  return svg("g", { class: `mark-${mark.role}`, fill: colour },
    svg("title", {}, mark.text),
    svg("path", { d: `M${x} ${top}V${bottom}`, stroke: colour, "stroke-width": isTruth ? 1 : 1.5, "stroke-dasharray": isTruth ? "3 2" : "none" }),
    svg("path", { d: isTruth ? `M${x} ${top + 6}l-4 -6h8z` : `M${x} ${bottom - 6}l-4 6h8z` }));
}

// One channel. `labels` are named above it, and those of `lines` that have a step are drawn on it.
function strip({ channel, time, labels, lines, width, height, hasAxis, point }) {
  const { name, unit, values } = channel, last = values.length - 1, present = values.filter((value) => value !== null);
  const left = 48, right = width - 12, top = 2, bottom = height - 2, [low, high] = extent([values]);
  const x = (at) => left + 6 + ((right - left - 12) * at) / (last || 1);
  const y = (value) => bottom - 3 - ((bottom - top - 6) * (value - low)) / (high - low);
  const ends = present.length ? new Set(["min", "max"].map((end) => present.reduce((one, other) => Math[end](one, other)))) : [];
  const steps = roundTicks(1, Math.max(last + 1, 2), width / (12 * time(last).length + 30)).filter(Number.isInteger);
  const cursor = svg("path", { stroke: SOFT, "stroke-width": 0.7 }), readout = html("span", { class: "readout" });
  const drawn = picture(width, height + (hasAxis ? 16 : 0), name || "Plot of the series",
    svg("rect", { x: left, y: top, width: right - left, height: bottom - top, fill: "#f5f7fa" }),
    [...ends].map((value) => svg("text", { x: left - 4, y: y(value) + 4, "text-anchor": "end" }, String(+value.toPrecision(5)))),
    steps.map((step) => [
      svg("path", { d: `M${x(step - 1)} ${top}V${bottom}`, stroke: "#e1e5eb" }),
      hasAxis && svg("text", { x: x(step - 1), y: bottom + 13, "text-anchor": "middle" }, time(step - 1)),
    ]),
    svg("path", { d: linePath(values, 0, x, y), fill: "none", stroke: LINE_COLOURS[0], "stroke-linejoin": "round", "stroke-linecap": "round" }),
    last < FEW_ROWS && values.map((value, at) => value !== null && svg("circle", { cx: x(at), cy: y(value), r: 2, fill: LINE_COLOURS[0] })),
    // A step beyond the record is drawn at its edge.
    lines.filter((mark) => mark.step !== undefined).map((mark) => markLine(mark, Math.min(Math.max(x(mark.step - 1), left), right), top, bottom)),
    cursor);
  drawn.onpointermove = drawn.onpointerdown = (event) => {
    const box = drawn.getBoundingClientRect(), share = (((event.clientX - box.left) * width) / box.width - x(0)) / (x(last) - x(0) || 1);
    point(Math.round(last * Math.min(Math.max(share, 0), 1)));
  };
  drawn.onpointerleave = (event) => event.pointerType === "mouse" && point(null);
  const show = (at) => {
    cursor.setAttribute("d", at === null ? "" : `M${x(at)} ${top}V${bottom}`);
    readout.textContent = at === null ? "" : `${time(at)}: ${values[at] ?? "missing"}`;
  };
  const caption = html("figcaption", {}, readout, html("b", {}, name), html("span", { class: "note" }, unit), labels.map(markChip));
  return { figure: html("figure", { class: "strip" }, caption, drawn), show };
}

// Every channel, with one cursor for them all. A mark that names no channel is drawn across all of them.
function strips(series, marks) {
  const names = series.channels.map(({ name }) => name), count = names.length;
  const placeOf = (mark) => names.indexOf(mark.names.findLast((name) => names.includes(name)));
  const room = plotWidth(1080), columns = count > FEW_CHANNELS && room > 720 ? 2 : 1;
  const width = columns > 1 ? (room - 24) / 2 : Math.min(room, series.channels[0].values.length < FEW_ROWS ? 540 : room);
  const made = series.channels.map((channel, place) => strip({
    channel, width, time: timeOf(series), height: count > 8 ? 46 : count > 1 ? 76 : 130, hasAxis: place >= count - columns,
    labels: marks.filter((mark) => placeOf(mark) === place),
    lines: marks.filter((mark) => [place, -1].includes(placeOf(mark))),
    point: (at) => made.forEach(({ show }) => show(at)),
  }));
  return html("div", { class: "strips", style: `grid-template-columns: repeat(${columns}, minmax(0, ${width}px))` }, made.map(({ figure }) => figure));
}

// A number's own scale: the band of right answers, the truth, and the answer. A wild answer stays at the edge.
function numberScale(marks) {
  const [truth, claim] = marks, [least, most] = truth.band, reach = (most - least) / 2 || Math.abs(truth.value) / 20 || 0.5;
  const placed = Math.min(Math.max(claim?.value ?? truth.value, truth.value - 20 * reach), truth.value + 20 * reach);
  const [low, high] = extent([[truth.value - 4 * reach, truth.value + 4 * reach, placed]]), width = plotWidth(540);
  const x = (value) => 24 + ((width - 48) * (value - low)) / (high - low), top = 16, bottom = 42;
  const text = (value, y, fill, words) =>
    svg("text", { x: x(value), y, fill, "font-weight": 600, "text-anchor": x(value) < 90 ? "start" : x(value) > width - 90 ? "end" : "middle" }, words);
  return html("figure", { class: "scale" }, picture(width, claim ? 72 : 58, "The truth, its tolerance and the answer",
    svg("rect", { class: "band", x: x(least), y: top, width: x(most) - x(least), height: bottom - top, fill: "#cdebe2" }),
    svg("path", { d: `M24 ${bottom}H${width - 24}`, stroke: SOFT }),
    roundTicks(low, high, width / 90).map((tick) => [
      svg("path", { d: `M${x(tick)} ${bottom}v3`, stroke: SOFT }),
      svg("text", { x: x(tick), y: bottom + 13, "text-anchor": "middle" }, String(tick)),
    ]),
    markLine(truth, x(truth.value), top, bottom), text(truth.value, 11, INK, truth.text + (most > least ? ", with its tolerance" : " exactly")),
    claim && [
      markLine(claim, x(placed), top, bottom),
      text(placed, 69, MARK_STYLES[claim.role].colour, claim.text + (placed === claim.value ? "" : ", off the scale")),
    ]));
}

function markedPlot(item, claims = [], outcome = null) {
  const truth = item.truth.map((mark) => ({ ...mark, role: "truth" }));
  const given = claims.map((mark) => ({ ...mark, role: mark.right ? "hit" : "wrong" }));
  return [
    html("p", { class: "claims" }, html("b", {}, "Truth"), truth.length ? truth.map(markChip) : chip(item.right, "truth")),
    outcome && html("p", { class: "claims" }, outcome, given.map(markChip)),
    truth[0]?.band && numberScale([truth[0], given[0]]),
    ...item.series.map((series) => strips(series, [...truth, ...given])),
  ].filter(Boolean);
}

function ladderView(store, item, at, model) {
  const answers = item.answers.filter((answer) => answer.condition === "series"), members = siblingsOf(store, at);
  const chooser = html("select", { "aria-label": "Model" }, answers.map((answer) => html("option", { value: answer.model }, store.models[answer.model])));
  const drawing = html("div", { class: "marked" });
  if (answers.some((answer) => answer.model === model)) chooser.value = model;
  chooser.onchange = () => {
    const answer = answers.find((one) => one.model === +chooser.value);
    const outcome = answer && [html("b", {}, "Answer"), outcomeChip(answer.outcome, answer.score, answer.marks?.length === 0 && `(${answer.said})`)];
    drawing.replaceChildren(...markedPlot(item, answer?.marks, outcome));
  };
  chooser.onchange();
  const siblings = async () => (await Promise.all(members.map((other) => store.item(other)))).flatMap((one) => markedPlot(one));
  return [
    html("p", { class: "question wording" }, store.field("question", at)),
    html("p", { class: "note wording" }, item.instruction),
    answers.length > 0 && html("p", { class: "note" }, chooser, " ▼ marks the truth, ✓ a right claim and ✗ a wrong one."),
    drawing,
    item.evidence && folded("Why that is the answer", () => html("p", { class: "note wording" }, item.evidence)),
    members.length > 0 && folded("Its siblings: the same question, with other series", siblings),
  ];
}
