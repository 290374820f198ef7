// The calculator's controls, and what happens when one changes.
const DAY = 86400000;
const part = (name) => document.getElementById(`calculator-${name}`);
const data = JSON.parse(part("data").textContent);
const slider = part("threshold");

function addControl(variable, place) {
  const id = `calculator-value-${place}`;
  const control =
    variable.type === "select"
      ? element("select", { id }, ...variable.levels.map((level, code) => new Option(level, code)))
      : element("input", { id, type: variable.type, step: variable.type === "number" ? "any" : 1 });
  control.value = variable.start;
  const box = element("div", {}, element("label", { htmlFor: id }, variable.label), control);
  if (variable.range) {
    box.append(element("span", { id: `${id}-range`, className: "note" }, `Data: ${variable.range}`));
    control.setAttribute("aria-describedby", `${id}-range`);
  }
  part("controls").append(box);
  return { ...variable, control };
}

// A number, a level's code, or a date as days since the origin; NaN for an empty box.
function valueOf({ control, type, origin }) {
  if (type === "select") return Number(control.value);
  return type === "number" ? control.valueAsNumber : (control.valueAsNumber - origin) / DAY;
}

function fillTable(table, headings, rows) {
  const head = element("tr", {}, element("td"), ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = rows.map(([heading, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, heading), ...cells.map((cell) => element("td", {}, ...(cell ?? ["–"])))),
  );
  table.replaceChildren(element("thead", {}, head), element("tbody", {}, ...body));
}

// Why these values have no prediction, if they have none.
function obstacle(values, row) {
  const empty = variables.filter(({ name }) => !Number.isFinite(values.get(name)));
  for (const variable of variables) variable.control.setAttribute("aria-invalid", empty.includes(variable));
  if (empty.length) {
    return `Enter ${listed(empty.map(({ label, type }) => `a ${type === "number" ? "number" : "date"} for ${label}`))}.`;
  }
  const failed = data.terms.find(([column]) => !Number.isFinite(row[column]));
  if (failed) {
    const rules = "A logarithm needs a number above 0, a square root cannot take one below 0, and nothing can be divided by 0.";
    return `There is no prediction, because ${failed[1]} cannot be worked out for these values. ${rules}`;
  }
  return row.some((value) => abs(value) > 1e150) ? "There is no prediction, because these values are too large." : "";
}

function extrapolation(values) {
  if (data.empty.some((cell) => cell.every(([name, code]) => values.get(name) === code))) {
    return "No row has this combination of levels, so these numbers are arbitrary: they change with the reference levels.";
  }
  const outside = variables.filter(({ name, minimum, maximum }) => values.get(name) < minimum || values.get(name) > maximum);
  if (!outside.length) return "";
  const where = listed(outside.map(({ label, range }) => `${label} (${range})`));
  return `This is outside the data for ${where}. The models just carry their pattern on, and the intervals do not allow for its changing.`;
}

// Shows both predictions, and returns them as words to be read aloud.
function showPredictions(row, threshold) {
  const linear = predictLinear(data, row, threshold);
  const logistic = data.logistic && predictLogistic(data, row, threshold);
  const rows = predictionRows(data, linear, logistic);
  const models = ["Linear", "Logistic"];
  fillTable(part("predictions"), models.map((name) => element("span", { className: name.toLowerCase() }, name)), rows);
  part("note").textContent = predictionNote(data, linear, logistic);
  const steps = logistic ? logisticSteps(data, logistic, threshold) : [];
  part("steps").hidden = !logistic;
  part("steps").replaceChildren(
    ...steps.map(([name, ...working]) => element("li", {}, element("strong", { className: "logistic" }, name), " ", ...working)),
  );
  const spoken = ([heading, ...cells]) =>
    `${heading}: ${cells.flatMap((cell, side) => (cell ? `${models[side]} ${cell[0].textContent ?? cell[0]}` : [])).join(", ")}.`;
  return (data.classes.length > 2 ? [rows[0], rows.at(-1)] : rows).map(spoken).join(" ");
}

function showConfusion(threshold) {
  const { rows, rates } = confusionAt(data, slider.valueAsNumber);
  part("threshold-value").textContent = thresholdText(threshold);
  slider.setAttribute("aria-valuetext", thresholdText(threshold));
  fillTable(part("confusion"), data.classes.map((name) => `Predicted ${name}`), rows);
  part("rates").textContent = rates;
  return rates;
}

let announcement;
function update(event) {
  const threshold = slider ? data.counts.thresholds[slider.valueAsNumber] : data.threshold;
  const values = new Map(variables.map((variable) => [variable.name, valueOf(variable)]));
  const row = designRow(data.columns, values);
  const refusal = obstacle(values, row);
  const warning = refusal || extrapolation(values);
  Object.assign(part("warning"), { textContent: warning, hidden: !warning });
  part("answer").hidden = Boolean(refusal);
  const answer = refusal ? "" : showPredictions(row, threshold);
  const rates = slider && showConfusion(threshold);
  if (!event) return;
  // A screen reader hears the result once typing pauses, not after every key.
  clearTimeout(announcement);
  const words = event.target === slider ? rates : `${warning} ${answer}`.trim();
  announcement = setTimeout(() => (part("status").textContent = words), 500);
}

const variables = data.variables.map(addControl);
if (slider) slider.value = data.counts.thresholds.indexOf(data.threshold);
update();
const calculator = document.getElementById("calculator");
calculator.addEventListener("input", update);
calculator.hidden = false;
