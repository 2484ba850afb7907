// Orders the search's results. Sphinx ranks a passing mention as high as the section that explains
// a thing, and finds nothing for a pasted line of a log, since it wants every word on one page.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const MESSAGE = "message: "; // as in search_terms.py
  // Sphinx's own scores reach about 15.
  const SCORE = { pastedMessage: 300, heading: 100, name: 80, partOfHeading: 20, partOfMessage: 18 };

  /** The words of a text, without punctuation. */
  const wordsOf = (text) => splitQuery(text.toLowerCase());
  const holds = (words, phrase) => ` ${words.join(" ")} `.includes(` ${phrase.join(" ")} `);

  /** Each two words that follow one another. Numbers are left out, since they vary from log to log. */
  function pairsOf(text) {
    const words = wordsOf(text).filter((word) => !/^\d/.test(word));
    return words.slice(1).map((word, at) => `${words[at]} ${word}`);
  }

  /** A result in Sphinx's form. */
  function result(file, anchor, score) {
    const { docnames, titles, filenames, alltitles } = Search._index;
    const isHere = ([page, id]) => page === file && id === anchor;
    const heading = Object.keys(alltitles).find((title) => alltitles[title].some(isHere)) ?? titles[file];
    const isSection = heading !== titles[file];
    const title = isSection ? `${titles[file]} > ${heading}` : heading;
    return [docnames[file], title, isSection ? `#${anchor}` : "", null, score, filenames[file], "title"];
  }

  /** Headings that hold the search as a phrase. The less else they hold, the better. */
  function* headings(query) {
    const phrase = wordsOf(query);
    for (const [title, places] of Object.entries(Search._index.alltitles)) {
      const words = wordsOf(title);
      if (!holds(words, phrase)) continue;
      const share = phrase.length / words.length;
      const score = SCORE.partOfHeading + (SCORE.heading - SCORE.partOfHeading) * share;
      for (const [file, anchor] of places) {
        const isPageTitle = title === Search._index.titles[file];
        yield result(file, anchor, isPageTitle ? 2 * score : score);
      }
    }
  }

  /** How well a search fits an error message, in which `...` stands for a part that varies. */
  function fitOfMessage(message, query) {
    const wanted = new Set(message.split("...").flatMap(pairsOf));
    const given = new Set(pairsOf(query));
    const shared = [...wanted].filter((pair) => given.has(pair)).length;
    // A paste holds most of the message, or else a long stretch of it.
    if (shared >= 6 || (shared >= 2 && shared >= 0.6 * wanted.size)) {
      return SCORE.pastedMessage + shared * (shared / wanted.size);
    }
    return holds(wordsOf(message), wordsOf(query)) ? SCORE.partOfMessage : 0;
  }

  /** Error messages, and names such as flags that a table explains. */
  function* entries(query) {
    const phrase = wordsOf(query).join(" ");
    for (const [entry, places] of Object.entries(Search._index.indexentries)) {
      let score = 0;
      if (entry.startsWith(MESSAGE)) score = fitOfMessage(entry.slice(MESSAGE.length), query);
      else if ([entry, entry.split(/[= ]/)[0]].some((name) => wordsOf(name).join(" ") === phrase)) score = SCORE.name;
      if (score) yield* places.map(([file, anchor]) => result(file, anchor, score));
    }
  }

  /** The best result of each page. A log may hold several errors, so each of those is kept. */
  function withoutRepeats(results) {
    const kept = [];
    for (const found of results) {
      const [page, , anchor, , score] = found;
      const isRepeat = (other) => other[0] === page && (score < SCORE.pastedMessage || other[2] === anchor);
      if (!kept.some(isRepeat)) kept.push(found);
    }
    return kept;
  }

  const searchAsSphinx = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    if (!wordsOf(query).length) return [];
    const inText = searchAsSphinx(query, ...terms).filter((found) => found.at(-1) !== "index");
    const all = [...headings(query), ...entries(query), ...inText.reverse()];
    const results = withoutRepeats(all.sort((one, other) => other[4] - one[4]));
    // Otherwise the page that opens would have each word of the paste marked, wherever it stands.
    if (results[0]?.[4] >= SCORE.pastedMessage) localStorage.removeItem("sphinx_highlight_terms");
    return results.reverse(); // Sphinx shows the last one first.
  };
});
