//! The files that a review reads: plain, compressed, in archives or in folders.

use same_file::Handle;
use scacchia::files::{self, FileError, InFile};
use scacchia::review::Output;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

const PACKED: [&str; 4] = ["gz", "zst", "bz2", "zip"];

/// Takes a stream of PGN and its name.
type Visitor<'a> = &'a mut dyn FnMut(&Path, &mut dyn Read) -> Result<(), FileError>;

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// The files that these paths name. No output may be one of them or another output, by any name.
pub(super) fn list(paths: &[PathBuf], outputs: &[(Output, &Path)]) -> Result<Vec<PathBuf>, FileError> {
    let handle = |path: &Path| match path {
        _ if path == "-" => Handle::stdin().ok(),
        _ => path.is_file().then(|| Handle::from_path(path).ok()).flatten(),
    };
    let existing: Vec<(Handle, &Path)> =
        outputs.iter().filter(|output| output.1 != "-").filter_map(|&(_, path)| Some((handle(path)?, path))).collect();
    let as_output = |input: &Path| handle(input).and_then(|input| existing.iter().find(|output| output.0 == input));
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            let games = files::files_in(path, &["pgn", "pgn.gz", "pgn.zst", "pgn.bz2", "zip"]).into_iter();
            let games: Vec<PathBuf> = games
                .filter(|game| !game.as_ref().is_ok_and(|game| as_output(game).is_some()))
                .collect::<Result<_, _>>()?;
            if games.is_empty() {
                return Err(FileError::new(path, "the folder has no PGN"));
            }
            found.extend(games);
        } else if let Some((_, output)) = as_output(path) {
            return Err(FileError::new(output, "it is the input, so choose another name"));
        } else {
            found.push(if path == "-" { path } else { path.metadata().map(|_| path).in_file(path)? }.clone());
        }
    }
    let full_name = |path: &Path| {
        let path = std::path::absolute(files::link_target(path).ok()?).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    for (index, &(_, path)) in outputs.iter().enumerate() {
        if full_name(path).is_some() && outputs[..index].iter().any(|other| full_name(other.1) == full_name(path)) {
            return Err(FileError::new(path, "two outputs have this name"));
        }
    }
    Ok(found)
}

/// The bytes of PGN in all, if that is known.
pub(super) fn length(paths: &[PathBuf]) -> Option<u64> {
    let length = |path: &PathBuf| {
        path.metadata().ok().filter(|file| file.is_file() && !PACKED.contains(&extension(path).as_str()))
    };
    paths.iter().map(|path| length(path).map(|file| file.len())).sum()
}

/// Shows `visit` the PGN of a file, and returns why it could not be opened. An error is the visitor's.
pub(super) fn open(path: &Path, visit: Visitor) -> Result<Option<FileError>, FileError> {
    if path == "-" {
        return visit(path, &mut std::io::stdin()).map(|()| None);
    }
    let file = match files::open_stream(path) {
        Ok(file) => file,
        Err(problem) => return Ok(Some(problem)),
    };
    let mut stream: Box<dyn Read> = match extension(path).as_str() {
        "zip" => return archive(path, file, visit),
        "gz" => Box::new(flate2::read::MultiGzDecoder::new(file)),
        "bz2" => Box::new(bzip2::read::MultiBzDecoder::new(file)),
        "zst" => Box::new(zstd::Decoder::new(file).in_file(path)?),
        _ => Box::new(file),
    };
    visit(path, &mut stream).map(|()| None)
}

fn archive(path: &Path, file: File, visit: Visitor) -> Result<Option<FileError>, FileError> {
    let mut archive = match zip::ZipArchive::new(file) {
        Ok(archive) => archive,
        Err(cause) => return Ok(Some(FileError::new(path, cause))),
    };
    let mut problem = Some(FileError::new(path, "the archive has no PGN"));
    for index in 0..archive.len() {
        let mut member = match archive.by_index(index) {
            Ok(member) => member,
            Err(cause) => return Ok(Some(FileError::new(path, cause))),
        };
        // A Mac adds a hidden twin for each file.
        if let Some(name) =
            member.enclosed_name().filter(|name| extension(name) == "pgn" && !name.starts_with("__MACOSX"))
        {
            visit(&path.join(name), &mut member)?;
            problem = None;
        }
    }
    Ok(problem)
}
