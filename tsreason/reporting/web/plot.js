// Line plots of series and forecasts, with a readout of the values under the pointer.

const INK = "#1c2430", SOFT = "#566070", LINE_COLOURS = ["#2458c5", "#e8820c", "#0b7d6b", "#9a3fb0", "#566070"];

function roundTicks(low, high, count) {
  const rough = (high - low) / count, power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((size) => size * power >= rough);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => +((first + at) * step).toPrecision(14));
}

function extent(lists) {
  let low = Infinity, high = -Infinity;
  for (const list of lists) for (const value of list) if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  if (low > high) return [0, 1];
  const margin = 0.06 * (high - low || Math.abs(high) || 1);
  return [low - margin, high + margin];
}

// A missing reading breaks the line. Each stretch starts with a step of no length, so that a lone reading shows as a dot.
function linePath(values, first, x, y) {
  return values.map((value, at) => {
    if (value === null) return "";
    const point = `${x(first + at).toFixed(1)} ${y(value).toFixed(1)}`;
    return at && values[at - 1] !== null ? `L${point}` : `M${point}h0`;
  }).join("");
}

// Lines are {name, values, first, colour}, where `first` is the step of values[0]. A band is {low, high, first, colour}.
function plot({ lines, band, time, unit, title, shaded = [], range, width = 520, height = 230 }) {
  const start = Math.min(...lines.map((line) => line.first));
  const end = Math.max(...lines.map((line) => line.first + line.values.length - 1));
  const [low, high] = range ?? extent(lines.map((line) => line.values));
  const ticks = roundTicks(low, high, height / 40);
  const left = 12 + 6.5 * Math.max(2, ...ticks.map((tick) => String(tick).length)), right = width - 8;
  const named = lines.filter((line) => line.name);
  const top = 8 + (title ? 18 : 0) + (unit || named.length ? 16 : 0), bottom = height - 22;
  const x = (step) => left + ((right - left) * (step - start)) / (end - start || 1);
  const y = (value) => bottom - ((bottom - top) * (value - low)) / (high - low);

  const room = Math.max(1, Math.floor((right - left) / (9.5 * time(end).length + 24)));
  const steps = [...new Set(Array.from({ length: room + 1 }, (_, at) => start + Math.round(((end - start) * at) / room)))];
  const area = band && linePath(band.low, band.first, x, y) +
    band.high.map((value, at) => `L${x(band.first + at).toFixed(1)} ${y(value).toFixed(1)}`).reverse().join("") + "Z";
  const cursor = svg("path", { stroke: SOFT, "stroke-width": 0.7 });
  const frame = { viewBox: `0 0 ${width} ${height}`, width, height, role: "img", "aria-label": title || "Plot of the series" };
  const picture = svg("svg", { ...frame, "font-family": "Inter, 'Helvetica Neue', Arial, sans-serif", "font-size": 11, fill: SOFT },
    svg("text", { x: 2, y: 13, fill: INK, "font-size": 12, "font-weight": 600 }, title),
    svg("text", { x: 2, y: top - 9 }, unit, named.map((line, at) =>
      svg("tspan", { fill: line.colour, dx: at || unit ? 12 : 0 }, `— ${line.name}`))),
    shaded.length > 0 && svg("path", {
      fill: "#fdf0cf", d: shaded.map((step) => `M${x(step - 0.5)} ${top}H${Math.min(x(step + 0.5), right)}V${bottom}H${x(step - 0.5)}Z`).join(""),
    }),
    ticks.flatMap((tick) => [
      svg("path", { d: `M${left} ${y(tick)}H${right}`, stroke: "#e6e9ee" }),
      svg("text", { x: left - 6, y: y(tick) + 4, "text-anchor": "end" }, String(tick)),
    ]),
    steps.flatMap((step) => [
      svg("path", { d: `M${x(step)} ${bottom}v4`, stroke: SOFT }),
      svg("text", { x: x(step), y: bottom + 16, "text-anchor": step === start ? "start" : step === end ? "end" : "middle" }, time(step)),
    ]),
    // A nested picture clips a forecast that runs off the scale.
    svg("svg", { y: top, width, height: bottom - top, viewBox: `0 ${top} ${width} ${bottom - top}` },
      band && svg("path", { d: area, fill: band.colour, stroke: band.colour, opacity: 0.18 }),
      lines.map((line) => svg("path", {
        d: linePath(line.values, line.first, x, y), fill: "none", stroke: line.colour, "stroke-width": line.width ?? 1.3,
        "stroke-linejoin": "round", "stroke-linecap": "round",
      }))),
    cursor);

  const readout = html("figcaption", { class: "readout" });
  picture.onpointermove = picture.onpointerdown = (event) => {
    const box = picture.getBoundingClientRect();
    const share = (((event.clientX - box.left) * width) / box.width - left) / (right - left);
    const step = start + Math.round((end - start) * Math.min(Math.max(share, 0), 1));
    const here = lines.filter((line) => line.values[step - line.first] !== undefined);
    cursor.setAttribute("d", `M${x(step)} ${top}V${bottom}`);
    readout.textContent = `${time(step)}: ` + here.map((line) => `${line.name ?? ""} ${line.values[step - line.first] ?? "missing"}`).join(", ");
  };
  picture.onpointerleave = (event) => {
    if (event.pointerType !== "mouse") return; // a finger has to be lifted to see what it pointed at
    cursor.removeAttribute("d");
    readout.textContent = "";
  };
  return html("figure", {}, picture, readout);
}

// How to name a series' steps: by its timestamps, or else counting from one.
const timeOf = ({ times, first }) => (step) => times?.[step - first] ?? String(step + 1);

// One series, or a what-if pair under the names that prompts give them.
function seriesPlots(series, bare, settings) {
  const longest = series.reduce((best, one) => (one.channels[0].values.length > best.channels[0].values.length ? one : best));
  return longest.channels.map(({ name, unit }, channel) => {
    const lines = series.map(({ channels }, at) => ({ values: channels[channel].values, first: 0, colour: LINE_COLOURS[at % LINE_COLOURS.length] }));
    if (lines.length > 1) {
      lines.forEach((line, at) => (line.name = `Series ${at + 1}`));
      lines[0].width = 2.6; // so that it still shows where its twin lies on it
    }
    const title = [settings.title, name].filter(Boolean).join(": "), lower = longest.channels.length > 1 && { height: 160 };
    return plot({ lines, time: timeOf(bare ? {} : longest), unit: bare ? "" : unit, ...settings, title, ...lower });
  });
}

// Plots are laid out for the room that they have, so that their text keeps its size on a phone.
const plotWidth = (most) => Math.min(most, document.body.clientWidth - 52);
