// One item in full: its plot and siblings, the right answer, and each model's exact prompt and raw reply.

const OUTCOMES = {
  r: ["right", "good"], p: ["partly right", "part"], w: ["wrong", "bad"], s: ["forecast", "flat"], u: ["unparsed", "open"],
  f: ["failed", "open"], l: ["too long", "open"], c: ["cut off", "open"], m: ["not asked", "open"],
  n: ["not reached", "flat"],
};
const chip = (text, tone = "flat") => html("span", { class: `chip ${tone}` }, text);
const outcomeChip = (outcome, score, said) =>
  chip([OUTCOMES[outcome][0], score?.toFixed(2), said].filter(Boolean).join(" "), OUTCOMES[outcome][1]);

// A long series is stored as the changes of a whole number.
function withValues(series) {
  for (const channel of series.channels) {
    let count = 0;
    channel.values ??= channel.changes.map((change) => (change === null ? null : (count += change) / channel.divisor));
  }
  return series;
}

function saveable(figure, name) {
  const button = html("button", { type: "button", class: "save" }, "Save SVG");
  button.onclick = () => download(`${name}.svg`, new XMLSerializer().serializeToString(figure.querySelector("svg")), "image/svg+xml");
  figure.append(button);
  return figure;
}

function folded(summary, content) {
  const details = html("details", {}, html("summary", {}, summary));
  details.addEventListener("toggle", async () => details.append(...[await content()].flat().filter(Boolean)), { once: true });
  return details;
}

// A board's data. Packs are unzipped when first needed, and the latest few are kept.
async function openStore(board) {
  const kept = new Map();
  const pack = (name) => {
    if (!kept.has(name)) kept.set(name, unpack(board.querySelector(`[data-pack="${name}"]`)));
    if (kept.size > 16) kept.delete(kept.keys().next().value);
    return kept.get(name);
  };
  const index = await pack("index");
  const packOf = (kind, at) => pack(`${kind}-${Math.floor(at / index.pack)}`);
  return {
    ...index,
    field: (name, at) => index.texts[index.fields[name][at]],
    itemPack: (at) => packOf("items", at),
    async item(at) {
      const { items, texts } = await packOf("items", at);
      const item = items[at % index.pack];
      const series = await Promise.all(item.series.map(async (place) => withValues((await packOf("series", place))[place % index.pack])));
      const answers = item.answers.flatMap((answer, column) => {
        const [model, condition, outcomes, scores] = index.outcomes[column];
        return answer ? [{ ...answer, model, condition, outcome: outcomes[at], score: scores[at] }] : [];
      });
      return { ...item, series, answers, texts };
    },
  };
}

// One reply, after the turns in which the model ran code.
function replyView(texts, { turns = [], reply, outcome }) {
  const part = (title, style, place) => (texts[place] ? [html("h4", {}, title), html("pre", { class: style }, texts[place])] : []);
  const turnView = ({ text, calls }, at) => [
    ...part(`Turn ${at + 1}`, "reply", text),
    ...calls.flatMap(([code, output]) => [...part(`Turn ${at + 1}: code`, "code", code), ...part("Output", "output", output)]),
  ];
  return [...turns.flatMap(turnView), ...part("fl".includes(outcome) ? "Reason" : "Reply", "reply", reply)];
}

const sampleView = (texts) => (sample, at) =>
  folded([outcomeChip(sample.outcome, undefined, sample.said.slice(0, 40)), ` Sample ${at + 1}`], () => replyView(texts, sample));

// The places in a pack's texts of all that a model was sent or said.
const placesOf = (answer) => [answer, ...(answer.samples ?? [])].flatMap(({ prompt = [], reply, turns = [] }) =>
  [...prompt, reply, ...turns.flatMap(({ text, calls }) => [text, ...calls.flat()])]);

function answerView(store, item, answer) {
  const odds = answer.odds?.map((share, at) => `${letter(at)} ${(100 * share).toFixed(1)}%`).join(", ");
  const said = item.truth && /\n|.{40}/.test(answer.said) ? "" : answer.said; // a list is on the plot instead
  const absent = answer.outcome === "n" ? "The climb stopped below this level, so it was not asked, and scores 0." : "There is no prompt or reply for this answer.";
  const prompt = answer.prompt.map((part) => item.texts[part]).join("\n\n"), reply = item.texts[answer.reply];
  const summary = [outcomeChip(answer.outcome, answer.score, said), ` ${store.models[answer.model]}, ${answer.condition}`, answer.crps != null && `: CRPS ${answer.crps}`];
  return folded(summary, () => [
    prompt && [html("h4", {}, "Prompt"), html("pre", { class: "prompt" }, prompt)],
    answer.samples ? answer.samples.map(sampleView(item.texts)) : replyView(item.texts, answer),
    odds && html("p", { class: "note" }, `Probabilities: ${odds}`),
    !prompt && !reply && html("p", { class: "note" }, absent),
  ].flat());
}

async function siblingsView(store, members) {
  const items = await Promise.all(members.map((at) => store.item(at)));
  return html("div", { class: "siblings" }, items.flatMap((item) =>
    seriesPlots(item.series, item.bare, { title: `Answer ${item.right}`, width: 270, height: 160 })));
}

const siblingsOf = (store, at) => store.sets.flatMap((set, other) => (set === store.sets[at] && other !== at ? [other] : []));

function questionView(store, item, at) {
  const members = siblingsOf(store, at);
  const options = item.options.map((text, place) =>
    html("li", letter(place) === item.right ? { class: "good" } : {}, `${letter(place)}. ${text}`, letter(place) === item.right && " ✓"));
  return [
    html("div", { class: "pair" },
      html("div", {}, seriesPlots(item.series, item.bare, { width: plotWidth(540) }).map((one) => saveable(one, "series"))),
      html("div", {},
        html("p", { class: "question" }, store.field("question", at)),
        item.instruction && html("p", { class: "note" }, item.instruction),
        html("ul", { class: "options" }, options.length ? options : html("li", { class: "good" }, `${item.right} ✓`)),
        item.evidence && html("p", { class: "note" }, item.evidence))),
    members.length > 0 && folded("Its siblings: the same question and options, with other series", () => siblingsView(store, members)),
    item.series[0].caption && folded("Caption", () => item.series.map((one) => html("p", { class: "note" }, one.caption))),
  ];
}

function forecastPlots(item, model) {
  const { origin, horizon, affected, first } = item.forecast, [zero, step] = item.grid, [series] = item.series, [{ values, unit }] = series.channels;
  const truth = { name: "truth", values: values.slice(first - series.first, origin + horizon - series.first), first, colour: INK, width: 1 };
  const drawn = item.answers.filter((answer) => answer.model === model && answer.deciles).map((answer) => {
    const [low, median, high] = answer.deciles.map((row) => row.map((count) => +(zero + count * step).toPrecision(12)));
    return { ...answer, low, high, median: median.map((value) => +value.toFixed(Math.min(Math.max(-Math.floor(Math.log10(step)) - 1, 0), 20))) };
  });
  // The panels share one scale, which a wild forecast may stretch only so far.
  const [least, most] = extent([truth.values]), [low, high] = extent([truth.values, ...drawn.flatMap((one) => [one.low, one.high])]);
  const range = [Math.max(low, 2 * least - most), Math.min(high, 2 * most - least)];
  const titles = { history: "Without the caption", caption: "With the caption" };
  const panel = (one) => {
    const isFallback = one.status === "unparsed";
    const colour = isFallback ? "#7a8494" : one.condition === "caption" ? "#0b7d6b" : LINE_COLOURS[0];
    const remark = isFallback ? ": a fallback, not the model's forecast" : one.crps == null ? "" : `, CRPS ${one.crps}`;
    const title = (titles[one.condition] ?? `Under ${one.condition}`) + remark;
    return saveable(plot({
      lines: [truth, { name: isFallback ? "fallback" : "median and 80% interval", values: one.median, first: origin, colour, width: 1.8 }],
      band: { low: one.low, high: one.high, first: origin, colour },
      shaded: affected.map((at) => origin + at), time: timeOf(series), unit, title, range, width: plotWidth(540),
    }), `forecast-${one.condition}`);
  };
  const pair = (some) => html("div", { class: "pair" }, some.map(panel));
  const main = drawn.filter((one) => titles[one.condition]), controls = drawn.filter((one) => !titles[one.condition]);
  return controls.length ? [pair(main), folded("Under the controls", () => pair(controls))] : [pair(main)];
}

function forecastView(store, item, at, model) {
  const models = [...new Set(item.answers.filter((answer) => answer.deciles).map((answer) => answer.model))];
  const chooser = html("select", { "aria-label": "Model" }, models.map((place) => html("option", { value: place }, store.models[place])));
  const panels = html("div"), caption = html("p", { class: "question" });
  if (models.includes(model)) chooser.value = model;
  chooser.onchange = () => {
    caption.textContent = item.captions[store.details[+chooser.value]] ?? store.field("question", at);
    panels.replaceChildren(...forecastPlots(item, +chooser.value));
  };
  chooser.onchange();
  return [
    caption,
    models.length > 0 && html("p", { class: "note" }, chooser, item.forecast.affected.length > 0 && " The shaded stretch is the one that the caption bears on."),
    panels,
  ];
}

async function itemView(store, at, model) {
  const item = await store.item(at);
  const labels = ["task", "kind", ...(item.forecast ? [] : ["skill"]), "difficulty", "level"].map((name) => store.field(name, at)).filter(Boolean);
  const answers = () => item.answers.map((answer) => answerView(store, item, answer));
  return html("div", { class: "item" },
    html("p", {},
      [...new Set(labels)].map((text) => chip(text)), item.tags.map((tag) => chip(`shortcut: ${tag}`, "open")),
      !item.forecast && !item.truth && chip(item.checked ? "checked" : "unchecked", item.checked ? "flat" : "open"),
      html("code", { class: "note" }, ` ${store.ids[at]}`)),
    !item.bare && html("p", { class: "note setting" }, store.field("setting", at)),
    item.forecast ? forecastView(store, item, at, model) : item.truth ? ladderView(store, item, at, model) : questionView(store, item, at),
    item.answers.length > 4 ? folded(`All ${item.answers.length} answers`, answers) : answers());
}
