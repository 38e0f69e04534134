import { colours, count, d3, data, probability, shortened } from "./data.js";
import { arrange, chooser, figure, haloLabel, section, stroke } from "./layout.js";
import { survivalFigures } from "./survival.js";
import { sortableTable } from "./table.js";

/** The connector and its neighbours first; then the set's other genes that have an edge, as far as there is room. */
function connectorNetwork(parent, set, connector) {
  const inner = d3.range(0, set.edges.length, 2).map((i) => set.edges.slice(i, i + 2));
  const near = new Set(connector.neighbours);
  const beside = inner.filter((edge) => edge.some((gene) => near.has(gene))).flat();
  const shown = new Set(
    [...new Set([connector.gene, ...near, ...beside, ...set.edges])].slice(0, 60),
  );
  const nodes = [...shown].map((id) => ({ id }));
  const links = [...inner, ...connector.neighbours.map((gene) => [connector.gene, gene])]
    .filter((edge) => edge.every((gene) => shown.has(gene))).map(([source, target]) => ({
      source,
      target,
    }));
  const width = Math.min(1100, 260 + 110 * Math.sqrt(nodes.length));
  const height = 0.66 * width;
  arrange(nodes, links, [50, 20, width - 50, height - 30]);
  const hidden = set.genes.length + 1 - shown.size;
  const svg = figure(parent, {
    kind: "connector-network",
    name: `${connector.gene} and ${set.name}`,
    width,
    height,
    caption:
      `${connector.gene} (diamond) is not in the set. Blue genes are its neighbours there, and grey ones interact within the set.` +
      (hidden > 0 ? ` ${count(hidden)} more genes of the set are not drawn.` : ""),
  });
  for (const { source, target } of links) {
    const spoke = source.id === connector.gene;
    stroke(
      svg,
      source.x,
      source.y,
      target.x,
      target.y,
      spoke ? colours.vermilion : "#c3cad1",
      spoke ? 1.6 : 1,
    );
  }
  nodes.forEach((node, i) => {
    svg.append("path").attr("transform", `translate(${node.x},${node.y})`)
      .attr("fill", i === 0 ? colours.vermilion : near.has(node.id) ? colours.blue : colours.grey)
      .attr(
        "d",
        d3.symbol().type(i === 0 ? d3.symbolDiamond : d3.symbolCircle).size(i === 0 ? 260 : 110)(),
      );
  });
  nodes.forEach((node, i) =>
    haloLabel(svg, node.x, node.y + (i === 0 ? 23 : 14), shortened(node.id, 16))
  );
}

function showConnector(panel, set, connector) {
  panel.selectAll("*").remove();
  panel.append("h3").text(`${connector.gene} and ${set.name}`);
  connectorNetwork(panel, set, connector);
  if (data.chosenIn && connector.sets.length) {
    panel.append("p").attr("class", "caution").text(
      `These sets were chosen after seeing outcomes in ${data.chosenIn}. Only cohorts that share no patient with that choice can test them.`,
    );
  }
  connector.sets.forEach((tested, i) => {
    const title = `${connector.gene} with ${
      i === 0 ? "the whole set" : "its neighbours in the set"
    }`;
    panel.append("h3").text(`Outcome by ${title}`);
    survivalFigures(panel, tested, i === 0 ? tested.name : title);
  });
}

export function connectorSection(sets) {
  const part = section(
    "connectors",
    "Connectors",
    "A connector is a gene outside a set that interacts with more of the set than its number of partners explains.",
  );
  const controls = part.append("div").attr("class", "controls");
  const body = part.append("div");
  chooser(controls, "Set", sets, (set) => set.name, (set) => {
    body.selectAll("*").remove();
    const listing = body.append("div");
    const panel = body.append("div").attr("class", "detail");
    sortableTable(listing, set.connectors, [
      { title: "Connector", kind: "text", value: (connector) => connector.gene },
      { title: "Partners in the set", value: (connector) => connector.neighbours.length },
      { title: "Partners in all", value: (connector) => connector.degree, format: count },
      { title: "p", value: (connector) => connector.p, format: probability },
      { title: "q", value: (connector) => connector.q, format: probability },
      {
        title: "Its partners in the set",
        kind: "clipped",
        value: (connector) => connector.neighbours.join(", "),
      },
    ], { pageSize: 5, choose: (connector) => showConnector(panel, set, connector) });
  });
}
