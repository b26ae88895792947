"use strict";
// Every value from a record goes into the page as a text node, and never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const STEP = 25;
const RULE_TONES = { holds: "active", broken: "error", unchecked: "notice" };
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}
const html = (tag, style, ...children) => fill(document.createElement(tag), { class: style }, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const link = (href, ...children) => fill(document.createElement("a"), { href }, children);
const badge = (tone, text) => html("span", `badge ${tone}`, text);

/** Draws the first few, and more on request, so that a page of any size stays quick. */
function listing(items, draw, nothing, style = "", step = STEP) {
  const list = html("div", style), more = html("button", "");
  let shown = 0;
  more.onclick = () => {
    const end = shown + (shown ? 4 * step : step);
    fill(list, {}, items.slice(shown, end).map((item, at) => draw(item, items[shown + at - 1])));
    shown = end;
    more.textContent = `Show more (${items.length - shown} left)`;
    more.hidden = shown >= items.length;
  };
  more.onclick();
  return items.length ? [list, more] : [html("p", "dim", nothing)];
}

function foldable(head, rest, isOpen) {
  const row = html("details", "row", html("summary", "", head));
  row.ontoggle = () => row.children.length === 1 && fill(row, {}, rest());
  row.open = isOpen;
  if (isOpen) row.ontoggle();
  return row;
}

function drawIndex() {
  const row = (repo) => html("div", "row", badge(repo.tone, repo.state),
    repo.file ? link(repo.file, repo.name) : repo.name, html("p", "dim", repo.headline));
  document.title = "Repositories - haft";
  document.body.append(html("h1", "", "Repositories"), html("p", "dim", data.at),
    ...listing(data.repos, row, "None is registered.", "", 200));
}

function drawReport() {
  const byId = new Map(data.decisions.map((each) => [each.id, each]));
  const title = (id) => byId.get(id)?.title ?? id;
  const search = fill(html("input", ""), { type: "search", placeholder: "Search", "aria-label": "Search" }, []);

  function lookUp(id, node) {
    node.onclick = () => { search.value = id; drawSections(); };
    return node;
  }
  const named = (id) => lookUp(id, link("#decisions", title(id)));

  function finding(each, before) {
    const tone = (line) => ({ "+": "added", "-": "removed", "@": "dim" })[line[0]] ?? "";
    const owners = each.decisions.length > 1 ? count(each.decisions.length, "decision") : each.decisions.map(title);
    const [subject, remark] = "diff" in each ? [html("code", "", each.path), owners]
      : each.decisions.length ? [owners, each.message] : [each.message, ""];
    const head = [badge(each.severity, each.label), html("span", "", subject), html("span", "dim after", remark)];
    return foldable(head, () => [
      html("p", "", "diff" in each ? each.message : html("code", "", each.path)),
      each.decisions.map((id) => html("p", "", named(id))),
      each.hint && html("p", "", each.hint),
      each.commits.map((commit) => html("p", "dim", commit)),
      each.note && html("p", "dim", `No diff: ${each.note}`),
      each.diff && html("pre", "diff", each.diff.trimEnd().split("\n").map((line) => html("span", tone(line), line || " "))),
    ], !before && Boolean(each.diff) && each.diff.length < 1500);
  }

  function decision(each, isOpen) {
    const isScored = each.trust !== "blind_spot";
    const remark = [each.status, each.watched ? "watched" : "not watched"].filter(Boolean).join(", ");
    const head = [badge(each.state, `${each.state} ${isScored ? each.r_eff.toFixed(2) : ""}`), html("span", "", each.title),
      html("span", "dim after", remark)];
    return foldable(head, () => [
      html("p", "dim", html("code", "", each.path)),
      html("p", "", isScored ? `Its weakest link: ${each.cause}` : "It has no evidence."),
      each.bindings.length && html("p", "", "It governs ", html("code", "", each.bindings.join(", "))),
      each.rules.map((rule) => html("p", "", badge(RULE_TONES[rule.state] ?? "", rule.state), " ", rule.sentence)),
      each.text && html("pre", "", each.text),
    ], isOpen);
  }

  const module = (each) => html("div", `module ${each.state}`, html("code", "", each.path.replaceAll("/", "/\u200b")), html("small", "dim",
    each.state === "blind" ? `no decision, ${count(each.recent_commits, "recent commit")}`
      : count(each.decisions, "decision") + (each.state === "partial" ? ", stale" : "")));

  const daysTo = (day) => (Date.parse(day) - Date.parse(data.at.slice(0, 10))) / 864e5;
  const period = (day) => daysTo(day) < 0 ? "Already past"
    : new Date(day).toLocaleDateString("en", { month: "long", year: "numeric", timeZone: "UTC" });
  data.due.sort(([a], [b]) => (daysTo(a) < 0) - (daysTo(b) < 0));
  function event([day, id, what], before) {
    const tone = daysTo(day) < 0 ? "error" : daysTo(day) <= 30 ? "notice" : "";
    return html("div", "", (!before || period(before[0]) !== period(day)) && html("h3", "", period(day)),
      html("div", `event ${tone}`, badge("", day), named(id), html("span", "dim after", what)));
  }

  // Each family of linked decisions is drawn apart. What others rest on, or were replaced by, stands to the right.
  const targets = (id) => [...byId.get(id).depends_on, ...byId.get(id).superseded_by].filter((each) => byId.has(each));
  const neighbours = new Map(data.decisions.map((each) => [each.id, []]));
  for (const id of byId.keys()) for (const other of targets(id)) {
    neighbours.get(id).push(other);
    neighbours.get(other).push(id);
  }
  function family(first, most) {
    const members = new Set([first]);
    for (const id of members) for (const other of neighbours.get(id)) if (members.size < most) members.add(other);
    return [...members];
  }
  const placed = new Set(), families = [];
  for (const [id, others] of neighbours) if (others.length && !placed.has(id)) {
    families.push(family(id, Infinity));
    for (const member of families.at(-1)) placed.add(member);
  }

  function graph(all, first) {
    const [WIDTH, HEIGHT, ACROSS, DOWN] = [200, 30, 250, 42];
    const members = family(first, 60), column = new Map(), rows = [], spot = new Map();
    function depth(id) {
      if (!column.has(id)) {
        column.set(id, 0); // A cycle ends here.
        const sources = members.filter((each) => each !== id && targets(each).includes(id));
        column.set(id, Math.max(0, ...sources.map((each) => depth(each) + 1)));
      }
      return column.get(id);
    }
    for (const id of members) {
      rows[depth(id)] = (rows[depth(id)] ?? 0) + 1;
      spot.set(id, [depth(id) * ACROSS + 2, (rows[depth(id)] - 1) * DOWN + 2]);
    }
    const arrows = members.flatMap((id) => targets(id).filter((each) => spot.has(each)).map((other) => {
      const [x, y] = spot.get(id), [u, v] = spot.get(other), [a, b] = [y + HEIGHT / 2, v + HEIGHT / 2];
      const style = byId.get(id).superseded_by.includes(other) ? "replaced" : "";
      return svg("g", {}, svg("path", { class: style, d: `M${x + WIDTH} ${a}C${x + WIDTH + 30} ${a} ${u - 30} ${b} ${u} ${b}` }),
        svg("path", { d: `M${u - 7} ${b - 4}l6 4l-6 4` }));
    }));
    const boxes = members.map((id) => {
      const [x, y] = spot.get(id), text = title(id);
      return lookUp(id, svg("a", { href: "#decisions", class: byId.get(id).state }, svg("title", {}, text),
        svg("rect", { x, y, width: WIDTH, height: HEIGHT, rx: 6 }),
        svg("text", { x: x + 8, y: y + 19 }, text.length > 28 ? `${text.slice(0, 27)}…` : text)));
    });
    const size = { width: (rows.length - 1) * ACROSS + WIDTH + 4, height: Math.max(...rows.filter(Boolean)) * DOWN };
    return html("div", "graph", svg("svg", size, arrows, boxes), members.length < all.length &&
      html("p", "dim", `${members.length} of ${all.length} linked decisions. Search for one to see those near it.`));
  }

  const ORDER = ["stale", "pending", "active", "superseded", "deprecated"];
  data.decisions.sort((a, b) => ORDER.indexOf(a.state) - ORDER.indexOf(b.state));
  const main = html("main", "");
  function drawSections() {
    const query = search.value.trim(), words = query.toLowerCase().split(/\s+/).filter(Boolean);
    const has = (text) => words.every((word) => text.includes(word));
    const wordsOf = (each) => each.words ??= [each.id, each.title, each.state, each.bindings, each.rules.map((rule) => rule.sentence), each.text].join(" ").toLowerCase();
    const chosen = byId.has(query) ? [byId.get(query)] : data.decisions.filter((each) => !query || has(wordsOf(each)));
    const ids = new Set(chosen.map((each) => each.id));
    const findings = data.findings.filter((each) => each.decisions.some((id) => ids.has(id)) ||
      has(`${each.label} ${each.path} ${each.message}`.toLowerCase()));
    const modules = data.modules.filter((each) => has(each.path.toLowerCase()));
    const due = data.due.filter(([, id, what]) => ids.has(id) || has(what.toLowerCase()));
    const linked = families.filter((members) => members.some((id) => ids.has(id)));
    const none = (text) => query ? "Nothing matches." : text;
    const section = (name, number, ...children) => fill(html("section", ""), { id: name.toLowerCase() },
      [html("h2", "", name, " ", html("span", "dim", `${number}`)), ...children]);
    main.replaceChildren(
      section("Findings", findings.length, listing(findings, finding, none(data.summary.watched ? "Nothing needs attention." : "No decision is watched, so no drift can be found."), "", 10)),
      section("Decisions", chosen.length, listing(chosen, (each) => decision(each, Boolean(query) && chosen.length === 1),
        none("There are none yet. Record one with `haft decide`."), "", 10)),
      section("Coverage", modules.length, listing(modules, module, none("There is no source code."), "map", 24)),
      section("Timeline", due.length, listing(due, event, none("Nothing has a date."), "", 10)),
      section("Graph", linked.length,
        linked.length && html("p", "dim", "A line leads to what a decision depends on, and a dashed one to what replaced it."),
        listing(linked, (all) => graph(all, all.find((id) => ids.has(id))), none("No decision depends on or replaces another."), "", 8)),
    );
  }

  const { summary, coverage } = data;
  const tile = (number, label, tone = "") => html("div", `tile ${number ? tone : ""}`, html("b", "", `${number}`), label);
  document.title = `${data.name} - haft`;
  document.body.append(
    html("h1", "", data.name),
    html("p", "dim", `Engineering decisions as of ${data.at.slice(0, 16).replace("T", " ")} UTC`, data.commit && `, at ${data.commit}`),
    html("p", `headline ${summary.errors ? "error" : summary.watched ? "" : "notice"}`, summary.decisions || summary.errors ? data.headline : "No decisions yet"),
    html("div", "tiles", tile(summary.active, "active", "active"), tile(summary.pending, "pending"),
      tile(summary.stale, "stale", "stale"), tile(summary.superseded + summary.deprecated, "retired"),
      tile(summary.blind_spot, "with no evidence", "notice"), tile(`${coverage.percent}%`, "of modules covered")),
    html("nav", "", search, ["Findings", "Decisions", "Coverage", "Timeline", "Graph"].map((name) => link(`#${name.toLowerCase()}`, name))),
    main,
  );
  search.oninput = drawSections;
  drawSections();
}

if (data.repos) drawIndex(); else drawReport();
