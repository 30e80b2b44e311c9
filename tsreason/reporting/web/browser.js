// The examples, and the item browser with its filters and search.

const PAGE_SIZE = 20;
const SORTINGS = ["task", "kind", "level", "skill", "domain", "difficulty"];

function addFilters(store, form) {
  const add = (name, choices) => {
    const options = choices.map(([value, text]) => html("option", { value }, text));
    const label = html("label", {}, name[0].toUpperCase() + name.slice(1), html("select", { name }, options));
    label.hidden = choices.length < (choices[0]?.[0] === "" ? 3 : 2);
    form.append(label);
  };
  const any = (choices) => [["", "any"], ...choices];
  add("model", store.models.map((name, place) => [place, name]));
  add("condition", any([...new Set(store.outcomes.map(([, condition]) => condition))].map((name) => [name, name])));
  const seen = Object.entries(OUTCOMES).filter(([code]) => store.outcomes.some(([, , outcomes]) => outcomes.includes(code)));
  add("outcome", any(seen.map(([code, [words]]) => [code, words])));
  for (const name of SORTINGS) {
    const levels = [...new Set(store.fields[name])].filter((code) => store.texts[code]).map((code) => [code, store.texts[code]]);
    add(name, any(levels.sort((first, second) => first[1].localeCompare(second[1], undefined, { numeric: name === "level" }))));
  }
}

// The items that the form selects, each with its outcome, or null if `stale` says that a newer search has begun.
async function matches(store, form, stale) {
  const value = (name) => form.elements[name].value, search = value("search").trim().toLowerCase();
  const has = (text) => text.toLowerCase().includes(search);
  const columns = store.outcomes.flatMap(([model, condition, outcomes, scores], place) =>
    model === +value("model") && [condition, ""].includes(value("condition")) ? [{ place, outcomes, scores }] : []);
  const wanted = SORTINGS.filter(value).map((name) => [store.fields[name], +value(name)]);
  const outcome = value("outcome"), fields = Object.values(store.fields), hits = search ? store.texts.map(has) : [];
  const found = [], deep = form.elements.deep.checked;
  let pack, packHits;
  for (let at = 0; at < store.ids.length; at++) {
    const column = columns.find(({ outcomes }) => outcomes[at] !== " ");
    if (!column || (outcome && column.outcomes[at] !== outcome) || wanted.some(([codes, code]) => codes[at] !== code)) continue;
    if (search && !has(store.ids[at]) && !fields.some((codes) => hits[codes[at]])) {
      if (!deep) continue;
      const latest = await store.itemPack(at);
      if (stale()) return null;
      if (latest !== pack) [pack, packHits] = [latest, latest.texts.map(has)];
      const answers = columns.map(({ place }) => pack.items[at % store.pack].answers[place]).filter(Boolean);
      if (!answers.some((answer) => placesOf(answer).some((place) => packHits[place]))) continue;
    }
    found.push([at, column.outcomes[at], column.scores[at]]);
  }
  return found;
}

// A ladder question states its laws first, and asks in its last line.
const shortQuestion = (store, at) => (store.field("level", at) ? store.field("question", at).split("\n").at(-1) : store.field("question", at));

async function startBrowser(board) {
  const store = await openStore(board);
  const [form, count, list, previous, next] = [".filters", ".count", ".list", ".previous", ".next"].map((name) => board.querySelector(name));
  let found = [], first = 0, searches = 0;

  function showPage(from) {
    first = from;
    const page = found.slice(first, first + PAGE_SIZE), last = first + page.length;
    const total = `${found.length.toLocaleString("en")} item${found.length > 1 ? "s" : ""}`;
    count.textContent = found.length ? `${first + 1} to ${last} of ${total}` : "No item matches.";
    list.replaceChildren(...page.map(([at, outcome, score]) => folded([
      outcomeChip(outcome, score),
      html("span", { class: "note" }, `${store.field("level", at) || store.field("task", at)} · ${store.field("kind", at)}`),
      html("span", {}, shortQuestion(store, at) || store.ids[at]),
    ], () => itemView(store, at, +form.elements.model.value))));
    previous.disabled = first === 0;
    next.disabled = last >= found.length;
  }

  async function search() {
    const own = ++searches, stale = () => own !== searches;
    count.textContent = "Searching…";
    const result = await matches(store, form, stale);
    if (stale()) return;
    found = result;
    showPage(0);
  }

  addFilters(store, form);
  form.oninput = search;
  form.onsubmit = (event) => event.preventDefault();
  previous.onclick = () => showPage(first - PAGE_SIZE);
  next.onclick = () => showPage(first + PAGE_SIZE);
  await search();
  const examples = await Promise.all(store.examples.map((at) => itemView(store, at, store.featured)));
  board.querySelector(".examples").append(...examples.map((view) => html("div", { class: "card" }, view)));
}

for (const figure of document.querySelectorAll("figure[data-name]")) saveable(figure, figure.dataset.name);
Promise.all([...document.querySelectorAll(".board")].map(startBrowser)).then(() => (document.body.dataset.ready = "yes"));
