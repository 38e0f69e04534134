import { count, d3 } from "./data.js";

function compareRows(column, direction) {
  return (a, b) => {
    const [x, y] = [column.value(a), column.value(b)];
    if (x === null || y === null) return (x === null) - (y === null);
    return direction *
      (typeof x === "string" ? x.localeCompare(y, "en", { numeric: true }) : x - y);
  };
}

/** Whole words first: ESR1 need not find every ESR1x, nor BiNet1 a hundred others. */
function matchingRows(rows, wordsOf, query) {
  const words = new Map(
    rows.map((row) => [row, wordsOf(row).join(" ").toLowerCase().split(/[\s()#]+/)]),
  );
  for (const wanted of query.toLowerCase().split(/[\s,#()]+/).filter(Boolean)) {
    const exact = rows.filter((row) => words.get(row).includes(wanted));
    rows = exact.length
      ? exact
      : rows.filter((row) => words.get(row).some((word) => word.includes(wanted)));
  }
  return rows;
}

function drawCell(cell, column, row) {
  cell.attr("class", [column.kind ?? "number", column.mark?.(row) ?? ""].join(" "));
  if (column.draw) return column.draw(cell, row);
  const text = column.format ? column.format(column.value(row), row) : column.value(row);
  cell.text(text).attr("title", column.kind === "clipped" ? text : null);
}

/**
 * A table that sorts, searches and turns pages. A column is {title, value(row)}, and may have
 * help, kind ("text" or "clipped"), format(value, row), mark(row) for a class, or draw(cell, row).
 * Returns a function that shows and chooses a row.
 */
export function sortableTable(
  parent,
  rows,
  columns,
  { wordsOf, hint, choose, pageSize = 12 } = {},
) {
  const state = { query: "", column: null, direction: 1, page: 0, chosen: null, rows };
  const controls = parent.append("div").attr("class", "controls");
  const search = controls.append("input").attr("type", "search").attr("placeholder", hint).attr(
    "aria-label",
    hint,
  )
    .on("input", () => update({ query: search.property("value") }));
  if (!wordsOf) search.remove();
  const status = controls.append("span").attr("class", "muted").attr("role", "status");
  const turns = controls.selectAll("button").data([-1, 1]).join("button").text((step) =>
    step < 0 ? "Previous" : "Next"
  )
    .on("click", (step) => draw(state.page + step));
  if (rows.length <= pageSize) turns.remove();
  if (rows.length <= pageSize && !wordsOf) controls.remove();

  const table = parent.append("div").attr("class", "scroller").append("table").classed(
    "choosable",
    Boolean(choose),
  );
  const heads = table.append("thead").append("tr").selectAll("th").data(columns).join("th")
    .classed("number", (column) => !column.kind).attr("title", (column) => column.help);
  heads.append("button").text((column) => column.title)
    .on(
      "click",
      (column) => update({ column, direction: column === state.column ? -state.direction : 1 }),
    );
  const body = table.append("tbody");

  function update(change) {
    Object.assign(state, change);
    state.rows = state.query ? [...matchingRows(rows, wordsOf, state.query)] : [...rows];
    if (state.column) state.rows.sort(compareRows(state.column, state.direction));
    heads.attr(
      "aria-sort",
      (column) => column !== state.column ? null : state.direction > 0 ? "ascending" : "descending",
    );
    draw(0);
  }

  function draw(page) {
    state.page = page;
    const first = page * pageSize;
    const shown = state.rows.slice(first, first + pageSize);
    status.text(
      shown.length
        ? `${count(first + 1)}–${count(first + shown.length)} of ${count(state.rows.length)}`
        : "No match",
    );
    turns.property(
      "disabled",
      (step) => step < 0 ? page === 0 : first + pageSize >= state.rows.length,
    );
    body.selectAll("tr").remove();
    for (const row of shown) {
      const line = body.append("tr").datum(row).classed("chosen", row === state.chosen);
      for (const column of columns) drawCell(line.append("td"), column, row);
      if (!choose) continue;
      line.attr("tabindex", 0).on("click", pick).on(
        "keydown",
        () => d3.event.key === "Enter" && pick(row),
      );
    }
  }

  function pick(row) {
    state.chosen = row;
    body.selectAll("tr").classed("chosen", (other) => other === row);
    choose(row);
  }

  update({});
  if (choose && rows.length) pick(rows[0]);
  return (row) => {
    search.property("value", "");
    update({ query: "" });
    draw(Math.floor(state.rows.indexOf(row) / pageSize));
    pick(row);
  };
}
