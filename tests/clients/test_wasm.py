"""The engine as WebAssembly: under Node, in a worker, and from its npm package."""

import json
import os
import re
import subprocess

import chess.engine
import pytest

from harness import CHECKOUT, PROGRAM, WEB

NODE = ["node", str(WEB / "scacchia.js")]


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, timeout=300, **options).stdout


def example(path, language):
    """The first one of a page, and what its comments say that it prints."""
    code = re.findall(f"```{language}\n(.*?)```", path.read_text(), re.DOTALL)[0]
    return code, re.findall(r"(?://| #) (.*)", code)


@pytest.mark.parametrize(
    "commands", [["bench 10"], ["setoption name UCI_Variant value xiangqi", "go depth 9"], ["go perft 5"]]
)
def test_it_counts_the_native_nodes(commands):
    counts = [
        re.findall(r"^\d+ nodes|nodes \d+ |searched: \d+", output(*run, *commands), re.MULTILINE)
        for run in (NODE, [PROGRAM])
    ]
    assert counts[0] == counts[1] != []


def test_python_chess_can_analyse_stop_and_ponder():
    with chess.engine.SimpleEngine.popen_uci(NODE, timeout=60) as engine:
        assert "SyzygyPath" not in engine.options and engine.options["Threads"].max == 1
        board = chess.Board()
        with engine.analysis(board, multipv=2) as analysis:
            next(info for info in analysis if info.get("depth", 0) >= 10)
        for _ in range(6):
            result = engine.play(board, chess.engine.Limit(white_clock=2, black_clock=2), ponder=True)
            board.push(result.move)
            board.push(result.ponder or next(iter(board.legal_moves)))


@pytest.mark.parametrize(
    "go", ["go infinite", "go mate 40", "go perft 30", "position fen k7/8/1K6/8/8/8/8/7R w - -\ngo"]
)
def test_a_worker_answers_and_stops_in_mid_search(page, serve, go):
    page.driver.get(serve().url + "npm/")
    script = """const [go, done] = arguments, engine = new Worker("scacchia.js"), lines = [];
        engine.onmessage = ({ data }) => {
          if (data === "uciok") engine.postMessage(go), setTimeout(() => engine.postMessage("isready"), 300);
          if (data === "readyok") engine.postMessage("stop");
          if (/^(uciok|readyok|bestmove|info string)/.test(data)) lines.push(data);
          if (/^(bestmove|info string)/.test(data)) done([crossOriginIsolated, ...lines]);
        };
        engine.postMessage("uci");"""
    *before, last = page.driver.execute_async_script(script, go)
    assert before == [False, "uciok", "readyok"] and re.match("bestmove [a-h]|.*perft was stopped", last)


def test_the_example_for_python_chess_prints_what_it_says():
    code, expected = example(CHECKOUT / "docs/browser.md", "python")
    assert output("python3", "-c", code.replace('"scacchia"', repr(str(PROGRAM)))).splitlines() == expected


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    (folder / "package.json").write_text('{"type": "module"}')
    tarball = output("npm", "pack", "--silent", WEB / "npm", cwd=folder).strip()
    output("npm", "install", "--silent", "--offline", f"./{tarball}", cwd=folder)
    return folder


def test_the_packages_example_runs_under_node_and_has_types(project):
    code, expected = example(project / "node_modules/scacchia/README.md", "js")
    assert output("node", "--input-type=module", input=code, cwd=project).splitlines() == expected
    (project / "typed.ts").write_text(
        'import { createEngine } from "scacchia";\n'
        "export const depth: number = (await createEngine().analyse({ lines: 2 })).depth;\n"
        "// @ts-expect-error\nawait createEngine().bestMove({ elo: 'low' });\n"
    )
    flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"]
    output(CHECKOUT / "web/node_modules/.bin/tsc", *flags, "typed.ts", cwd=project)


def test_a_bad_call_is_rejected_with_its_cause_and_spares_the_next(project):
    code = """import { createEngine } from "scacchia";
        const engine = createEngine();
        const calls = [
          engine.analyse({ fen: "8/8 w\\nquit" }),
          engine.bestMove({ moves: ["e5"] }),
          engine.bestMove({ variant: "shogi" }),
          engine.bestMove({ depth: NaN }),
          engine.review("1. e5"),
          engine.bestMove({ fen: "k7/1Q6/1K6/8/8/8/8/8 b - -" }),
          engine.bestMove({ variant: "xiangqi", moves: ["h3e3"], depth: 3 }),
          engine.analyse({ signal: AbortSignal.timeout(1) }).then(analysis => analysis.lines.length),
        ];
        console.log(JSON.stringify(await Promise.all(calls.map(call => call.catch(error => error.message)))));"""
    *causes, mated, xiangqi, stopped = json.loads(output("node", "--input-type=module", input=code, cwd=project))
    for cause, word in zip(causes, ["FEN", "'e5'", "'shogi'", "depth", "'e5'"], strict=True):
        assert word in cause
    assert (mated, stopped) == (None, 1) and re.fullmatch(r"([a-i]\d+){2}", xiangqi)


@pytest.fixture(params=["build", "dev"])
def vite_page(request, project, serve):
    code, _ = example(project / "node_modules/scacchia/README.md", "js")
    (project / "main.js").write_text(code.replace("console.log", "document.body.append"))
    (project / "index.html").write_text('<script type="module" src="main.js"></script>')
    vite = CHECKOUT / "web/node_modules/.bin/vite"
    if request.param == "build":
        output(vite, "build", cwd=project)
        yield serve(project / "dist").url
        return
    environment = {**os.environ, "NO_COLOR": "1"}
    with subprocess.Popen(
        [vite, "--host", "127.0.0.1"], cwd=project, env=environment, stdout=subprocess.PIPE, text=True
    ) as server:
        yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        server.terminate()


def test_the_packages_example_runs_in_a_page_of_vites(project, vite_page, page):
    _, expected = example(project / "node_modules/scacchia/README.md", "js")
    page.driver.get(vite_page)
    page.shows(expected[-1], "body")
    assert page.text("body").replace(" ", "") == "".join(expected).replace(" ", "")
