//! Names the build, so that one between releases can be told from a release, as in `0.2.0-dev-1a2b3c4`.

use std::env;
use std::path::Path;
use std::process::Command;

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(arguments).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8(output.stdout).ok()?.trim().into())
}

/// None where there is no checkout. A debug build does not ask, or each commit would compile it again.
fn description() -> Option<String> {
    if env::var("PROFILE").ok()? != "release" || !Path::new(".git").exists() {
        return None;
    }
    let watched = ["logs/HEAD", "refs/tags"].iter().filter_map(|name| git(&["rev-parse", "--git-path", name]));
    for path in watched.chain(["src".into()]).filter(|path| Path::new(path).exists()) {
        println!("cargo::rerun-if-changed={path}");
    }
    let tag = concat!("v", env!("CARGO_PKG_VERSION"));
    git(&["describe", "--tags", "--always", "--dirty", "--candidates=0", "--match", tag])
        .or_else(|| git(&["describe", "--always", "--dirty", "--exclude", "*"]))
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let version = env!("CARGO_PKG_VERSION");
    let name = match description() {
        Some(tag) if tag == format!("v{version}") => version.into(),
        Some(commit) => format!("{version}-dev-{}", commit.trim_start_matches(&format!("v{version}-"))),
        // Only a published crate has this file.
        None if Path::new(".cargo_vcs_info.json").exists() => version.into(),
        None => format!("{version}-dev"),
    };
    println!("cargo::rustc-env=SCACCHIA_VERSION={name}");
}
