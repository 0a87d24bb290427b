// Any column as a histogram by class, and any pair as a scatter plot.
const CLASS_COLOURS = { negative: "#0072B2", positive: "#D55E00", unreviewed: "#8a8f98" };
// Vega mistakes a name or level such as "constructor" for JavaScript's own.
const ZERO_WIDTH_SPACE = "\u200b";

function cellOf(column, row) {
  return column.levels ? column.levels[column.values[row]] + ZERO_WIDTH_SPACE : column.values[row];
}

function positivesOnTop(marks) {
  return marks.sort((a, b) => (a.class === "positive") - (b.class === "positive"));
}

function extentOf(values) {
  const present = values.filter((value) => value !== null);
  return [Math.min(...present), Math.max(...present)];
}

function axisOf(column, field, log) {
  if (column.kind === "category") return { field, type: "nominal", title: column.name + ZERO_WIDTH_SPACE, axis: { labelLimit: 120 } };
  if (column.kind === "date") return { field, type: "temporal", title: column.name + ZERO_WIDTH_SPACE, scale: { type: "utc" } };
  const axis = { format: ",.4~r", labelOverlap: true, labelSeparation: 6, tickCount: 6 };
  if (log) {
    const [low, high] = extentOf(column.values);
    const powers = [...Array(16).keys()].flatMap((power) => [10 ** power, -(10 ** power)]);
    const ticks = [0, ...powers].filter((tick) => tick >= low && tick <= high).sort((a, b) => a - b);
    if (ticks.length > 2) Object.assign(axis, { values: ticks, tickCount: 40, format: "~s" });
  }
  // A symmetric log, since amounts can be zero or negative.
  return { field, type: "quantitative", title: column.name + ZERO_WIDTH_SPACE, axis, scale: { type: log ? "symlog" : "linear", zero: false } };
}

function binned(column, classes, bins, log) {
  const warp = (value) => (log ? Math.sign(value) * Math.log1p(Math.abs(value)) : value);
  const unwarp = (value) => (log ? Math.sign(value) * Math.expm1(Math.abs(value)) : value);
  const [low, high] = extentOf(column.values).map(warp);
  const width = (high - low || 1) / bins;
  const bars = new Map();
  const sizes = {};
  column.values.forEach((value, row) => {
    if (value === null) return;
    const bin = column.levels ? value : Math.min(bins - 1, Math.floor((warp(value) - low) / width));
    const ends = column.levels ? { from: cellOf(column, row) } : { from: unwarp(low + bin * width), to: unwarp(low + (bin + 1) * width) };
    const key = `${classes[row]} ${bin}`;
    if (!bars.has(key)) bars.set(key, { class: classes[row], rows: 0, ...ends });
    bars.get(key).rows += 1;
    sizes[classes[row]] = (sizes[classes[row]] ?? 0) + 1;
  });
  return positivesOnTop([...bars.values()].map((bar) => ({ ...bar, share: bar.rows / sizes[bar.class] })));
}

function startExplorer(form, { columns, classes, ids }, leading, draw) {
  const { x, y, bins, opacity, log } = form.elements;
  const domain = Object.keys(CLASS_COLOURS).filter((name) => classes.includes(name));
  const color = { field: "class", type: "nominal", scale: { domain, range: domain.map((name) => CLASS_COLOURS[name]) } };
  const shape = { field: "class", type: "nominal", scale: { domain, range: ["circle", "triangle-up", "square"] } };
  const numbers = leading.map((name) => columns.findIndex((c) => c.name === name && !c.levels)).filter((i) => i >= 0);
  [x, y].forEach((select, position) => {
    columns.forEach((column, i) => add(select, "option", { value: i, textContent: column.name }));
    select.value = numbers[position] ?? Math.min(position, columns.length - 1);
  });

  function histogram(column) {
    const values = binned(column, classes, Number(bins.value), log.checked && column.kind === "number");
    const missing = column.values.filter((value) => value === null).length;
    const extent = column.levels ? { xOffset: { field: "class" } } : { x2: { field: "to" }, y2: { datum: 0 } };
    return {
      title: { text: "Histogram by class", subtitle: missing ? `${missing} rows have no value.` : "Every row has a value." },
      data: { values },
      mark: { type: "bar", opacity: Number(opacity.value) },
      encoding: {
        x: axisOf(column, "from", log.checked),
        y: { field: "share", type: "quantitative", stack: null, title: "share of the class", axis: { format: "%" } },
        color,
        tooltip: [{ field: "class" }, { field: "rows" }],
        ...extent,
      },
    };
  }

  function scatter(across, up) {
    const points = ids.map((id, row) => ({ id, class: classes[row], x: cellOf(across, row), y: cellOf(up, row) }));
    const values = positivesOnTop(points.filter((point) => point.x !== null && point.y !== null));
    const tip = (field, column) => ({ field, type: column.kind === "date" ? "temporal" : "nominal" });
    return {
      title: { text: "Scatter plot", subtitle: `${values.length} rows have both values. Hover for the id.` },
      data: { values },
      mark: { type: "point", filled: true, size: ids.length > 1000 ? 18 : 55, opacity: Number(opacity.value) },
      encoding: {
        x: axisOf(across, "x", log.checked),
        y: axisOf(up, "y", log.checked),
        color,
        shape,
        tooltip: [{ field: "id" }, { field: "class" }, tip("x", across), tip("y", up)],
      },
    };
  }

  function redraw() {
    const size = { width: 430, height: 320 };
    return Promise.all([
      draw(document.getElementById("histogram"), { ...histogram(columns[x.value]), ...size }),
      draw(document.getElementById("scatter"), { ...scatter(columns[x.value], columns[y.value]), ...size }),
    ]);
  }
  form.onchange = redraw;
  return redraw();
}
