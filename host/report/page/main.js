import { binetSection, setSection } from "./binets.js";
import { connectorSection } from "./connectors.js";
import { d3, data, document } from "./data.js";
import { section } from "./layout.js";
import { macroSection } from "./macros.js";
import { netsamSection } from "./netsam.js";
import { cohortSection } from "./survival.js";
import { shuffleSection, sweepSection } from "./sweep.js";
import { termSection } from "./terms.js";

function summarySection() {
  const columns = section("summary", "Summary").append("div").attr("class", "columns");
  for (const [id, title] of [["findings", "Findings"], ["warnings", "Warnings"]]) {
    if (data[id].length === 0) continue;
    const column = columns.append("div").attr("id", id);
    column.append("h3").text(title);
    const items = column.selectAll("div").data(data[id]).join("div").attr("class", "statement");
    items.append("strong").text((statement) => statement.lead);
    items.append("span").text((statement) => statement.detail);
    items.append("ul").selectAll("li").data((statement) => statement.items).join("li").text((
      item,
    ) => item);
  }
  if (data.omitted.length) {
    d3.select("#summary").append("p").attr("id", "omitted").attr("class", "muted").style(
      "max-width",
      "none",
    ).text(data.omitted.join(" "));
  }
}

function settingsSection() {
  const part = section(
    "settings",
    "Settings",
    `Made by binet ${data.version}. ` +
      (data.cohorts.length ? "This page holds each patient's time and event, without ids. " : "") +
      "Each stage's run.json also has its inputs' checksums.",
  );
  for (const stage of data.stages) {
    const block = part.append("details").property("open", data.stages.length === 1);
    block.append("summary").text(stage.name);
    const columns = block.append("div").attr("class", "columns");
    for (const settings of [stage.options, stage.summary]) {
      const list = columns.append("div").append("dl");
      for (const [name, value] of settings) {
        const text = [value ?? ""].flat().join(", ");
        if (text === "") continue;
        list.append("dt").text(name);
        list.append("dd").text(text);
      }
    }
  }
}

document.title = `binet: ${data.title}`;
d3.select("h1").text(document.title);
summarySection();
if (data.cohorts.length) cohortSection();
const openBinet = data.binets.length ? binetSection() : null;
if (data.shuffles) shuffleSection();
if (data.sweep) sweepSection();
if (data.sets.length) setSection();
if (data.macros.length) macroSection(openBinet);
const connected = data.connections.filter((set) => set.connectors.length);
if (connected.length) connectorSection(connected);
if (data.netsam.length) netsamSection();
if (data.terms.length) termSection();
settingsSection();
