// The page holds its first variant; this puts another's values in the same places.
// The other scripts wait for `execdocs`, which resolves to the page's state.
"use strict";

const execdocs = (() => {
  // Set before the page is drawn, so that the list for readers without scripts never shows.
  document.documentElement.classList.add("execdocs-scripted");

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

  function fill(picker, id, columns) {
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

  function load() {
    for (const element of document.querySelectorAll(".execdocs-fallback")) element.remove();
    const state = JSON.parse(document.getElementById("execdocs-state").textContent);
    const pickers = state.pickers.map((ids, number) => {
      const select = document.getElementById(`execdocs-picker-${number}`);
      const picker = { ids, select, entries: [], show: (id) => fill(picker, id, state.columns) };
      return picker;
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
    for (const picker of pickers) picker.show(picker.ids[0]);
    for (const link of document.querySelectorAll("a.execdocs-download")) link.download = "";
    return { ...state, pickers: pickers.filter((picker) => picker.select), entries, textOf };
  }

  return new Promise((resolve) => {
    document.addEventListener("DOMContentLoaded", () => resolve(load()));
  });
})();
