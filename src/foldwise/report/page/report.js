const report = JSON.parse(document.getElementById("report-data").textContent);
const views = new Map();

async function draw(holder, spec) {
  const { view } = await vegaEmbed(holder, { config: report.config, ...spec }, { actions: false, renderer: "svg" });
  views.get(holder)?.finalize();
  views.set(holder, view);
}

function startThreshold(slider) {
  // The curve runs from high cuts to low, and the slider from low to high.
  const stepOf = (position) => report.curve.length - 1 - position;
  const mark = (step) => {
    for (const holder of document.querySelectorAll('[data-chart$="_curve"]')) views.get(holder).signal("chosen", step).runAsync();
  };
  const own = report.curve.findIndex((point) => point.tp + point.fp >= report.flagged);
  slider.value = stepOf(own);
  mark(own);
  slider.oninput = () => {
    const point = report.curve[stepOf(slider.value)];
    for (const count of ["tp", "fp", "fn", "tn"]) document.getElementById(count).textContent = point[count];
    document.getElementById("at-threshold").textContent =
      `Flagging probabilities of ${point.probability.toPrecision(2)} or more (scores from ${point.cut.toPrecision(3)}): ` +
      `precision ${point.precision.toFixed(2)}, recall ${point.recall.toFixed(2)}.`;
    mark(stepOf(slider.value));
  };
}

async function start() {
  for (const holder of document.querySelectorAll("[data-table]")) drawTable(holder, report.tables[holder.dataset.table]);
  for (const holder of document.querySelectorAll("[data-chart]")) await draw(holder, report.charts[holder.dataset.chart]);
  const slider = document.getElementById("threshold");
  if (slider) startThreshold(slider);
  const form = document.getElementById("explorer");
  if (form) await startExplorer(form, report.explorer, report.leading, draw);
  document.body.dataset.ready = "yes";
}
start();
