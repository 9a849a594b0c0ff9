//! The PNG of each front, and of each distinct back.

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::Stats;
use super::names::FileName;
use crate::content::Hash;
use crate::diagnostic::Diagnostic;
use crate::export::{Deck, Face, Run};
use crate::items::FacePaths;
use crate::output::write_failed;
use crate::raster;

/// Writes a deck's faces and gives their paths. `advance` is called for each item that is done.
pub fn write(
    run: &Run<'_>,
    deck: &Deck<'_>,
    stats: &mut Stats,
    advance: &(dyn Fn() + Sync),
) -> Result<Vec<FacePaths>, Diagnostic> {
    let paths: Vec<FacePaths> = (deck.pieces.iter())
        .map(|piece| {
            let name = FileName { folder: piece.group_folder.clone(), stem: piece.file_stem.clone() };
            let back = piece.back.as_ref().map(|back| format!("{}/backs/{:.10}.png", deck.name, back.hash));
            FacePaths { front: Some(format!("{}/{}", deck.name, name.png(piece.copies))), back, size_mm: None }
        })
        .collect();
    let (mut faces, mut backs) = (Vec::new(), HashSet::new());
    for (piece, paths) in deck.pieces.iter().zip(&paths) {
        faces.extend(paths.front.as_deref().map(|path| (path, &piece.front, true)));
        let back = paths.back.as_deref().zip(piece.back.as_ref()).filter(|(path, _)| backs.insert(*path));
        faces.extend(back.map(|(path, face)| (path, face, false)));
    }
    let reused = AtomicU64::new(0);
    faces.par_iter().with_max_len(4).try_for_each(|&(path, face, is_front)| {
        run.monitor.proceed()?;
        reused.fetch_add(write_face(run, deck, path, face)?.into(), Relaxed);
        if is_front {
            advance();
        }
        Ok::<_, Diagnostic>(())
    })?;
    stats.reused += reused.load(Relaxed);
    stats.rendered += faces.len() as u64 - reused.into_inner();
    Ok(paths)
}

/// True if an earlier render's file was taken.
fn write_face(run: &Run<'_>, deck: &Deck<'_>, path: &str, face: &Face<'_>) -> Result<bool, Diagnostic> {
    let renderer = format!("png {} {} {}", env!("CARGO_PKG_VERSION"), raster::VERSION, deck.dpi);
    let key = Hash::of_parts([face.hash.as_ref(), renderer.as_bytes()]);
    if run.sink.reuse(path, &key).map_err(write_failed)? {
        return Ok(true);
    }
    let scene = face.scene()?;
    let permit = raster::reserve(scene.size.at_dpi(deck.dpi));
    let png = run.painter.face(&scene, deck.dpi)?.png(deck.dpi);
    drop(permit);
    run.sink.put(path, Some(key), png).map_err(write_failed)?;
    Ok(false)
}
