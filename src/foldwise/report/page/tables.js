// Sortable, filterable tables. Cells are set as text, never as markup.
const MOST_SHOWN = 300;

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

function chosenColumns(columns, wanted) {
  if (wanted.startsWith("-")) return columns.filter((name) => !wanted.slice(1).split(" ").includes(name));
  return wanted ? wanted.split(" ") : columns;
}

function drawTable(holder, { columns, rows, total }) {
  const shown = chosenColumns(columns, holder.dataset.columns).map((name) => columns.indexOf(name));
  const numeric = columns.map((_, i) => rows.some((row) => typeof row[i] === "number"));
  const digits = columns.map((_, i) => (rows.some((row) => numeric[i] && row[i] % 1) ? 3 : 0));
  const formats = digits.map((n) => new Intl.NumberFormat("en", { minimumFractionDigits: n, maximumFractionDigits: n }));
  const text = (cell, i) => {
    if (typeof cell === "boolean") return cell ? "yes" : "no";
    return cell === null ? "" : numeric[i] ? formats[i].format(cell) : cell;
  };
  const filter = add(holder, "input", { type: "search", placeholder: "Filter", ariaLabel: "Filter the rows" });
  const count = add(holder, "span", { className: "quiet" });
  const table = add(add(holder, "div", { className: "scroll" }), "table");
  const heading = add(add(table, "thead"), "tr");
  const body = add(table, "tbody");
  let ordered = rows;

  function fill() {
    const words = filter.value.toLowerCase().split(/\s+/);
    const matching = ordered.filter((row) => {
      const line = shown.map((i) => text(row[i], i)).join(" ").toLowerCase();
      return words.every((word) => line.includes(word));
    });
    body.replaceChildren();
    for (const row of matching.slice(0, MOST_SHOWN)) {
      const line = add(body, "tr");
      for (const i of shown) add(line, "td", { textContent: text(row[i], i), className: numeric[i] ? "number" : "" });
    }
    count.textContent = `${body.children.length} of ${total.toLocaleString("en")} rows`;
    if (rows.length < total) count.textContent += `; this page holds the first ${rows.length}, and the CSV file all`;
  }

  for (const i of shown) {
    const cell = add(heading, "th", { className: numeric[i] ? "number" : "" });
    add(cell, "button", { textContent: columns[i].replaceAll("_", " ") }).onclick = () => {
      const descending = cell.ariaSort ? cell.ariaSort === "ascending" : numeric[i];
      for (const other of heading.children) other.ariaSort = null;
      cell.ariaSort = descending ? "descending" : "ascending";
      const compare = (a, b) => (numeric[i] ? a - b : String(a).localeCompare(b, "en", { numeric: true }));
      ordered = [...rows].sort((a, b) => (a[i] === null) - (b[i] === null) || (descending ? -1 : 1) * compare(a[i], b[i]));
      fill();
    };
  }
  filter.oninput = fill;
  fill();
}
