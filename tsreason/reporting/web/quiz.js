// The quiz: one question at a time, and a file of the choices at the end.

// Some browsers deny a local file any storage. The quiz then works as well, but does not outlive a reload.
function stored(action) {
  try {
    return action(sessionStorage);
  } catch {
    return null;
  }
}

async function startQuiz() {
  const { format, id, questions } = await unpack(document.querySelector("[data-pack]"));
  const [previous, next, name, save, status] = ["previous", "next", "name", "save", "status"].map((key) => document.getElementById(key));
  const choices = stored((storage) => JSON.parse(storage.getItem(id))) ?? questions.map(() => null);
  const blanks = () => choices.filter((choice) => choice === null).length;
  let current = Math.max(choices.indexOf(null), 0);

  function showProgress() {
    document.querySelector("progress").value = choices.length - blanks();
    status.textContent = `${choices.length - blanks()} of ${choices.length} answered.`;
    save.className = blanks() ? "" : "primary";
  }

  function option(text, place) {
    const input = html("input", { type: "radio", name: "choice" });
    input.checked = choices[current] === place;
    input.onchange = () => {
      choices[current] = place;
      stored((storage) => storage.setItem(id, JSON.stringify(choices)));
      showProgress();
    };
    return html("label", {}, input, html("span", {}, `${letter(place)}. ${text}`));
  }

  function show(at) {
    current = at;
    const { setting, series, question, options } = questions[at];
    document.querySelector("main").replaceChildren(
      html("h3", {}, `Question ${at + 1} of ${questions.length}`),
      html("p", {}, setting),
      ...seriesPlots(series, false, { width: plotWidth(800), height: 280 }),
      html("fieldset", {}, html("legend", {}, question), options.map(option)));
    previous.disabled = at === 0;
    next.disabled = at === questions.length - 1;
  }

  previous.onclick = () => show(current - 1);
  next.onclick = () => show(current + 1);
  save.onclick = () => {
    if (blanks() && !confirm(`Questions left blank count as wrong, and you have ${blanks()}. Save anyway?`)) return show(choices.indexOf(null));
    const answers = Object.fromEntries(questions.map(({ key }, at) => [key, choices[at] === null ? null : letter(choices[at])]));
    download("tsreason-answers.json", JSON.stringify({ format, quiz: id, name: name.value, answers }, null, 1), "application/json");
    status.textContent = "Saved as tsreason-answers.json. Thank you.";
  };
  show(current);
  showProgress();
  document.body.dataset.ready = "yes";
}

startQuiz();
