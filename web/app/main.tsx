// The static page: play, analyse, review and practise.

import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useRoute } from "../ui/hooks.js";
import { capital } from "../ui/words.js";
import { Analyse } from "./Analyse.js";
import { Scacchia } from "./engine.js";
import { Notice, tell } from "./notices.js";
import { Play } from "./Play.js";
import { Practise } from "./Practise.js";
import { Reviews } from "./Reviews.js";
import { SavedGames } from "./Saved.js";
import "../ui/style.css";
import "./style.css";

const SECTIONS = ["play", "analyse", "review", "practise"] as const;

function App(): JSX.Element {
  const [name, ...route] = useRoute();
  const section = SECTIONS.find(known => known === name) ?? "play";
  const [scacchia, setScacchia] = useState<Scacchia | undefined>(undefined);
  const [status, setStatus] = useState("Loading the engine…");
  useEffect(() => void Scacchia.load().then(setScacchia, (error: Error) => setStatus(error.message)), []);
  useEffect(() => void (document.title = `${capital(section)} · Scacchia`), [section]);
  const screen = () => {
    if (section === "review") return <Reviews {...{ scacchia, route }} />;
    if (section === "practise") return <Practise scacchia={scacchia} />;
    if (!scacchia)
      return (
        <main class="sheet">
          <SavedGames section={section} />
        </main>
      );
    return section === "play" ? <Play {...{ scacchia, route }} /> : <Analyse {...{ scacchia, route }} />;
  };
  return (
    <>
      <nav class="sections" aria-label="Sections">
        <b>Scacchia</b>
        {SECTIONS.map(link => (
          <a key={link} href={`#${link}`} aria-current={link === section && "page"}>
            {capital(link)}
          </a>
        ))}
      </nav>
      {!scacchia && (
        <p class="loading" role="status">
          {status}
        </p>
      )}
      {screen()}
      <Notice />
    </>
  );
}

render(<App />, document.getElementById("page")!);
addEventListener("error", event => void (event.error && tell(event.error)));
// A page that is served without TLS has no service worker, and works online all the same.
if ("serviceWorker" in navigator) navigator.serviceWorker.register("offline.js").catch(() => {});
