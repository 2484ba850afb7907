// Under each search result, the passage that best fits the search. The result leads to its section.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  const LENGTH = 240;
  const FURNITURE = ".headerlink, #rocm-docs-core-article-info, .execdocs-choice, .execdocs-proof, .execdocs-fallback, .execdocs-needs";
  const phrase = (new URLSearchParams(location.search).get("q") ?? "").trim().toLowerCase();
  const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";

  function passagesOf(html) {
    const article = new DOMParser().parseFromString(html, "text/html").querySelector("article");
    for (const element of article.querySelectorAll(FURNITURE)) element.remove();
    for (const cell of article.querySelectorAll("td + td")) cell.prepend(" · ");
    return [...article.querySelectorAll("p:not(table p, .rubric), tbody tr, pre")];
  }

  Search.makeSearchSummary = (html, stems, anchor) => {
    // A stem may end in a letter that the word lacks, as "accuraci" does.
    const terms = [...stems].map((stem) => stem.replace(/(?<=...)i$/, ""));
    const fit = (element) => {
      const text = textOf(element).toLowerCase();
      return terms.filter((term) => text.includes(term)).length + terms.length * text.includes(phrase);
    };
    const headingOf = (passage) => passage.closest("section")?.querySelector("h1, h2, h3, h4");
    const score = (passage) =>
      fit(passage) + 1.5 * fit(headingOf(passage)) + 0.2 * passage.matches("p") - 0.5 * passage.matches("[hidden] *");

    const passages = passagesOf(html).filter((passage) => !anchor || passage.closest(`[id="${anchor.slice(1)}"]`));
    const best = passages.reduce((most, next) => (score(next) > score(most) ? next : most), passages[0]);
    const text = textOf(best);
    const found = [phrase, ...terms].map((term) => text.toLowerCase().indexOf(term)).find((at) => at >= 0) ?? 0;
    const start = found < LENGTH / 2 ? 0 : text.lastIndexOf(" ", found - LENGTH / 4) + 1;

    const summary = document.createElement("p");
    summary.className = "context";
    summary.textContent = (start ? "… " : "") + text.substr(start, LENGTH) + (start + LENGTH < text.length ? " …" : "");
    const section = best?.closest("section section");
    // Sphinx puts the summary beside the link once this returns.
    if (section && !anchor) queueMicrotask(() => (summary.parentElement.querySelector("a").hash = section.id));
    return summary;
  };
});
