// The list of games, and the way between it and them. The address names the game, as in #3.

const review = JSON.parse(byId("review").textContent);

function gameRow(game) {
  const { white, black } = game;
  const link = element("a", "",
    element("b", "", `${white.name} – ${black.name}`), element("b", "", game.result),
    element("span", "muted", occasionOf(game)), element("span", "muted", `${percent(white.accuracy)} – ${percent(black.accuracy)}`));
  return element("li", "", Object.assign(link, { href: `#${game.number}` }));
}

function drawPlayer({ name, games, accuracy, accuracy_by_phase: phases }) {
  const figure = (label, value) => element("div", "", element("b", "", percent(value ?? null)), element("span", "muted", label));
  const byPhase = ["opening", "middlegame", "ending"].map((phase) => figure(phase, phases[phase]));
  byId("player").hidden = false;
  byId("player").firstElementChild.textContent = `${name}, ${games} ${games === 1 ? "game" : "games"}`;
  byId("player").lastElementChild.replaceChildren(figure("accuracy", accuracy), ...byPhase);
}

function route() {
  const hasList = review.games.length > 1 || review.player;
  const game = hasList ? review.games.find(({ number }) => `#${number}` === location.hash) : review.games[0];
  [byId("list").hidden, byId("game").hidden, byId("back").hidden] = [Boolean(game), !game, !hasList];
  [view, document.title] = [null, "Game review"];
  if (game) {
    openGame(game, 0);
    scrollTo(0, 0);
  }
}

byId("games").replaceChildren(...review.games.map(gameRow));
Object.assign(byId("bad-games"), { hidden: !review.bad_games, textContent: `Games that could not be read: ${review.bad_games}` });
if (review.player) drawPlayer(review.player);
window.onhashchange = route;
route();
