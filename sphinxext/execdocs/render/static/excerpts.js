// Keeps the options of a picker, stamps and such out of the excerpts on the search page.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const { htmlToText } = Search;
  Search.htmlToText = (html, anchor) => {
    const page = new DOMParser().parseFromString(html, "text/html");
    const furniture = ".execdocs-choice, .execdocs-proof, .execdocs-fallback, .execdocs-needs, .execdocs-commands, .execdocs-chart svg";
    for (const element of page.querySelectorAll(furniture)) element.remove();
    return htmlToText(page.documentElement.outerHTML, anchor);
  };
});
