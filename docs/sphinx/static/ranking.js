// Orders the search's results. Sphinx ranks a passing mention as high as the section that explains
// a thing, and finds nothing for a pasted line of a log, since it wants every word on one page.
"use strict";

document.addEventListener("DOMContentLoaded", () => {
  // Sphinx's own scores reach about 15.
  const SCORE = { wholeMessage: 400, heading: 100, muchOfMessage: 85, name: 80, partOfHeading: 20, phraseOfMessage: 18 };
  const LONGEST_PHRASE = 5; // words. Anything longer was probably pasted.

  /** The words of a text, without punctuation. */
  const wordsOf = (text) => splitQuery(text.toLowerCase());
  /** Numbers vary from log to log. */
  const withoutNumbers = (text) => wordsOf(text).filter((word) => !/^\d/.test(word));
  const holds = (words, phrase) => ` ${words.join(" ")} `.includes(` ${phrase.join(" ")} `);

  /** Each two words that follow one another. */
  function pairsOf(text) {
    const words = withoutNumbers(text);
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
    const share = shared / wanted.size;
    if (shared >= 2 && share >= 0.6) return SCORE.wholeMessage + shared * share;
    if (shared >= 3) return SCORE.muchOfMessage + shared * share;
    return holds(withoutNumbers(message), withoutNumbers(query)) ? SCORE.phraseOfMessage : 0;
  }

  /** Error messages, and names such as flags that a table explains. search_terms.py lists them. */
  function* entries(query) {
    const isSought = (name) => wordsOf(name).join(" ") === wordsOf(query).join(" ");
    for (const [page, { names, messages }] of Object.entries(SEARCH_ENTRIES)) {
      const file = Search._index.docnames.indexOf(page);
      if (file < 0) continue; // The page is kept out of the search.
      for (const [name, anchor] of names) {
        const withoutValue = name.split(/[= ]/)[0];
        if (isSought(name) || isSought(withoutValue)) yield result(file, anchor, SCORE.name);
      }
      for (const [message, anchor] of messages) {
        const score = fitOfMessage(message, query);
        if (score) yield result(file, anchor, score);
      }
    }
  }

  /** The best result of each page. A log may hold several errors, so each of those is kept. */
  function withoutRepeats(results) {
    const kept = [];
    for (const found of results) {
      const [page, , anchor, , score] = found;
      const isRepeat = (other) => other[0] === page && (score < SCORE.wholeMessage || other[2] === anchor);
      if (!kept.some(isRepeat)) kept.push(found);
    }
    return kept;
  }

  const searchAsSphinx = Search._performSearch;
  Search._performSearch = (query, ...terms) => {
    if (!wordsOf(query).length) return [];
    const all = [...headings(query), ...entries(query), ...searchAsSphinx(query, ...terms).reverse()];
    const results = withoutRepeats(all.sort((one, other) => other[4] - one[4]));
    // Otherwise the page that opens would have each word of a paste marked, wherever it stands.
    if (wordsOf(query).length > LONGEST_PHRASE) localStorage.removeItem("sphinx_highlight_terms");
    return results.reverse(); // Sphinx shows the last one first.
  };
});
