// The picker. The page holds its first variant; this puts another's values in the same places.
"use strict";

const execdocs = (() => {
  // Set before the page is drawn, so that the table for readers without scripts never shows.
  document.documentElement.classList.add("execdocs-scripted");

  // Sphinx clears the search terms as soon as the page has loaded.
  const searched = (() => {
    const fromAddress = new URLSearchParams(location.search).get("highlight");
    try {
      return fromAddress || localStorage.getItem("sphinx_highlight_terms") || "";
    } catch {
      return fromAddress || "";
    }
  })();

  /** The text nodes of a block or span, less any line numbers. */
  function textNodes(element) {
    const root = element.querySelector("td.code pre") ?? element.querySelector("pre") ?? element;
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      if (!walker.currentNode.parentElement.closest(".linenos, .ln")) found.push(walker.currentNode);
    }
    return found;
  }

  const textOf = (element) => textNodes(element).map((node) => node.data).join("");

  /** Wraps each slot's text in a span. From the last, so that the others keep their places. */
  function openSlots(element, slots) {
    const lines = textOf(element).split("\n");
    return [...slots].reverse().map(([line, column, length, values]) => {
      const start = lines.slice(0, line).reduce((sum, text) => sum + text.length + 1, column);
      const span = document.createElement("span");
      span.className = "execdocs-slot";
      let offset = 0;
      let placed = false;
      const nodes = textNodes(element);
      for (const node of nodes) {
        const from = Math.max(start - offset, 0);
        const to = Math.min(start + length - offset, node.length);
        const holdsStart = from < node.length || node === nodes.at(-1);
        offset += node.length;
        if (!placed && holdsStart) {
          const rest = node.splitText(from);
          rest.deleteData(0, to - from);
          rest.before(span);
          placed = true;
        } else if (placed && to > 0) {
          node.deleteData(0, to);
        }
      }
      if (!placed) element.append(span);
      return { span, values };
    });
  }

  /** A heading's values are repeated in the tables of contents that link to it. */
  function copiesOf(element) {
    const heading = element.closest("h1, h2, h3, h4, h5, h6");
    if (!heading) return [];
    const values = (root) => [...root.querySelectorAll(".execdocs-value, code")];
    const index = values(heading).indexOf(element);
    return [...document.querySelectorAll(`a[href="#${CSS.escape(heading.parentElement.id)}"]`)]
      .map((link) => values(link)[index])
      .filter((copy) => copy && !/execdocs-\d/.test(copy.className));
  }

  function load() {
    const state = JSON.parse(document.getElementById("execdocs-state").textContent);
    const pickers = state.pickers.map((ids, number) => {
      const select = document.getElementById(`execdocs-picker-${number}`);
      return { ids, select, entries: [] };
    });
    const entries = [];
    for (const element of document.querySelectorAll("[class*=execdocs-]")) {
      const number = /\bexecdocs-(\d+)/.exec(element.getAttribute("class"))?.[1];
      if (!number) continue;
      const entry = { ...state.entries[number], element };
      entry.slots = entry.slots && [element, ...copiesOf(element)].flatMap((e) => openSlots(e, entry.slots));
      entries.push(entry);
      pickers[entry.picker]?.entries.push(entry);
    }
    return { ...state, pickers, entries };
  }

  function show(picker, id, columns) {
    const index = picker.ids.indexOf(id);
    const value = (column) => columns[column][index];
    if (picker.select) picker.select.value = id;
    for (const entry of picker.entries) {
      if ("shown" in entry) entry.element.hidden = !value(entry.shown);
      if ("href" in entry && value(entry.href)) entry.element.href = value(entry.href);
      if ("commandsColumn" in entry) entry.commands = value(entry.commandsColumn);
      for (const { span, values } of entry.slots ?? []) span.textContent = value(values) || "";
    }
  }

  /** The variant whose label has most of the words searched for, and fewest others. */
  function searchedFor({ select }) {
    const words = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
    const terms = words(searched);
    const score = (option) => {
      const own = words(`${option.text} ${option.value}`);
      const hits = terms.filter((term) => own.includes(term)).length;
      return hits && hits - words(option.text).length / 100;
    };
    return [...select.options].reduce((best, next) => (score(next) > score(best) ? next : best)).value;
  }

  function anchor() {
    try {
      return document.getElementById(decodeURIComponent(location.hash.slice(1)));
    } catch {
      return null;
    }
  }

  function start() {
    const state = load();
    const { pickers, columns } = state;
    const controlled = pickers.filter((picker) => picker.select);

    /** Pickers of one name go together, as they share a place in the address. */
    function choose({ select }, id) {
      for (const picker of controlled) {
        if (picker.select.name === select.name && picker.ids.includes(id)) show(picker, id, columns);
      }
      const address = new URL(location);
      address.searchParams.set(select.name, id);
      history.replaceState(history.state, "", address);
    }

    /** A link may lead into content that only some variants have. */
    function reveal() {
      const target = anchor();
      for (const picker of target?.closest("[hidden]") ? controlled : []) {
        const around = picker.entries.filter((e) => "shown" in e && e.element.contains(target));
        const id = picker.ids.find((_, index) => around.every((e) => columns[e.shown][index]));
        if (id && around.some((entry) => entry.element.hidden)) choose(picker, id);
        target.scrollIntoView();
      }
    }

    const query = new URLSearchParams(location.search);
    for (const picker of pickers) show(picker, picker.ids[0], columns);
    for (const picker of controlled) {
      const { select, ids } = picker;
      const note = document.getElementById(`${select.id}-note`);
      const usualNote = note.textContent;
      const asked = query.get(select.name);
      if (ids.includes(asked)) {
        show(picker, asked, columns);
      } else if (asked === null) {
        if (searchedFor(picker) !== select.value) choose(picker, searchedFor(picker));
      } else if (!controlled.some((other) => other.ids.includes(asked))) {
        note.textContent = `This page has no “${asked}”. It shows ${select.selectedOptions[0].text}.`;
      }
      select.addEventListener("change", () => {
        const before = select.getBoundingClientRect().top;
        choose(picker, select.value);
        note.textContent = usualNote;
        const { top, bottom } = select.getBoundingClientRect();
        if (bottom > 0 && top < innerHeight) scrollBy({ top: top - before, behavior: "instant" });
      });
    }
    reveal();
    addEventListener("hashchange", reveal);
    for (const link of document.querySelectorAll("a.execdocs-download")) link.download = "";
    return { ...state, textOf };
  }

  return new Promise((resolve) => {
    document.addEventListener("DOMContentLoaded", () => resolve(start()));
  });
})();
