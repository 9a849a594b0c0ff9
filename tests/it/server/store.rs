use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use deckpress::store::{
    self, Download, Ending, Error, Files, NewJob, Outputs, Progress, Request, Status, Store, Success,
};
use deckpress::{Content, Hash, Settings, Sink, Source, Sources, Stats};
use tempfile::TempDir;
use tokio::task::block_in_place;

use super::noise;

const MIB: usize = 1 << 20;

async fn open(data: &TempDir) -> store::Result<Store> {
    Store::open(&deckpress::StoreSettings { data: data.path().into(), ..Settings::default().store }).await
}

fn files(store: &Store, bytes: &[u8]) -> Files {
    let lease = store.lease();
    let content = block_in_place(|| lease.put_from(bytes, 0)).unwrap();
    Files { project: [("file".to_owned(), content)].into_iter().collect(), lease }
}

async fn enqueue(store: &Store, id: &str, files: &Files) {
    let job = NewJob { id, project: None, files, request: &Request::default(), idempotency_key: None };
    store.enqueue(&job, 10).await.unwrap();
}

/// Takes a job from the queue to success, with what `write` gives as its outputs.
async fn run(store: &Store, id: &str, files: Files, write: impl FnOnce(&dyn Sink)) {
    enqueue(store, id, &files).await;
    store.accept(id).await.unwrap();
    let claim = store.claim(|claim| claim).await.unwrap().unwrap();
    let outputs = Outputs::new(files.lease.clone(), None, None).await.unwrap();
    block_in_place(|| write(&outputs));
    let hash = block_in_place(|| files.lease.put(Bytes::new())).unwrap().hash;
    let sources = Sources { hash, poll_seconds: None };
    let success = Some(Success {
        outputs,
        stats: Stats::default(),
        pieces: hash,
        catalog: hash,
        uids: None,
        sources,
        reading: None,
    });
    store
        .finish(&claim, &Ending { progress: Progress::default(), diagnostics: Default::default(), success })
        .await
        .unwrap();
}

async fn read(mut download: Download) -> Vec<u8> {
    let mut bytes = Vec::new();
    while let Some(part) = download.next().await.unwrap() {
        bytes.extend_from_slice(&part);
    }
    bytes
}

async fn stored_bytes(store: &Store) -> usize {
    let sum = sqlx::query_scalar::<_, i64>("SELECT coalesce(sum(length(data)), 0) FROM chunks");
    sum.fetch_one(store.readers()).await.unwrap() as usize
}

#[tokio::test(flavor = "multi_thread")]
async fn files_of_every_size_come_back_after_a_restart() {
    let data = TempDir::new().unwrap();
    let sizes = [0, 1, MIB - 1, MIB, MIB + 1, 2 * MIB, 16 * MIB, 17 * MIB + 5];
    let store = open(&data).await.unwrap();
    for size in sizes {
        store
            .save_project(&size.to_string(), &files(&store, &noise(1, size)), None, &Default::default())
            .await
            .unwrap();
    }
    store.close().await.unwrap();

    let store = open(&data).await.unwrap();
    for size in sizes {
        let (name, expected) = (size.to_string(), noise(1, size));
        let content = store.lease().project_files(&name).await.unwrap().project.get("file").unwrap().clone();
        assert_eq!((content.hash, content.size), (Hash::of(&expected), size as u64));
        assert!(block_in_place(|| content.read()).unwrap() == expected, "{size}");
        assert!(read(store.project_file(&name, "file").await.unwrap().unwrap()).await == expected, "{size}");
    }
}

struct Unreadable;

impl Source for Unreadable {
    fn read(&self, _: &Hash) -> std::io::Result<Bytes> {
        panic!("a file that the store has was read again")
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn an_output_shares_the_input_that_it_includes_and_reads_back_in_any_range() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    let (photo, stream, foreign) = (noise(1, 2 * MIB + 7), noise(2, 50_000), noise(3, 100));
    let small_parts: Vec<Vec<u8>> = (0..200).map(|seed| noise(seed, 6000)).collect();
    run(&store, "job", files(&store, &photo), |sink| {
        let mut pdf = sink.create("print.pdf", None).unwrap();
        pdf.write("head".into()).unwrap();
        let stored_photo = Content::new(Hash::of(&photo), photo.len() as u64, Arc::new(Unreadable));
        pdf.include(&stored_photo, &[MIB + 9..photo.len(), 0..MIB + 9]).unwrap();
        small_parts.iter().for_each(|part| pdf.write(part.clone().into()).unwrap());
        pdf.write(stream.clone().into()).unwrap();
        pdf.include(&Content::in_memory(foreign.clone()), &[0..40, 40..100]).unwrap();
        pdf.write(Bytes::new()).unwrap();
        pdf.write("tail".into()).unwrap();
        pdf.finish().unwrap();
    })
    .await;

    let whole =
        [b"head", &photo[MIB + 9..], &photo[..MIB + 9], &small_parts.concat(), &stream, &foreign, b"tail"].concat();
    assert_eq!(stored_bytes(&store).await, whole.len(), "the photo is stored once");
    let edges =
        [0, 3, 4, 5, MIB + 4, photo.len() + 4, photo.len() + MIB, whole.len() - 104, whole.len() - 4, whole.len()];
    for (index, &start) in edges.iter().enumerate() {
        for &end in &edges[index..] {
            let download = store.output("job", "print.pdf").await.unwrap().unwrap();
            assert!(read(download.within(start as u64..end as u64)).await == whole[start..end], "{start}..{end}");
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn collection_spares_a_download_under_way_and_then_gives_the_disk_back() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    let (photo, key) = (noise(1, 8 * MIB), Hash::of(b"key"));
    run(&store, "job", files(&store, &photo), |sink| {
        let mut pdf = sink.create("print.pdf", Some(key)).unwrap();
        pdf.write("head".into()).unwrap();
        pdf.include(&Content::in_memory(photo.clone()), &[0..MIB, MIB..photo.len()]).unwrap();
        pdf.finish().unwrap();
    })
    .await;
    let download = store.output("job", "print.pdf").await.unwrap().unwrap();

    store.collect(i64::MAX).await.unwrap();
    assert!(store.job("job").await.unwrap().is_none());
    assert!(read(download).await == [b"head", &photo[..]].concat());

    store.collect(i64::MAX).await.unwrap();
    store.checkpoint(Duration::ZERO).await.unwrap();
    assert_eq!(stored_bytes(&store).await, 0);
    assert!(store.size_on_disk() < 4 * MIB as u64, "{}", store.size_on_disk());
    run(&store, "next", files(&store, b""), |sink| assert!(!sink.reuse("print.pdf", &key).unwrap())).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn jobs_that_reuse_and_rewrite_files_lose_none_to_a_collector_that_never_rests() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    let collector = store.clone();
    let collecting = tokio::spawn(async move {
        loop {
            collector.collect(0).await.unwrap();
        }
    });
    for round in 0..40 {
        let (id, card) = (round.to_string(), noise(round % 3, 20_000));
        run(&store, &id, files(&store, &noise(round % 2, 100)), |sink| {
            if !sink.reuse("card.png", &Hash::of(&card)).unwrap() {
                sink.put("card.png", Some(Hash::of(&card)), card.clone().into()).unwrap();
            }
        })
        .await;
        assert!(read(store.output(&id, "card.png").await.unwrap().unwrap()).await == card);
        assert!(store.delete_job(&id).await.unwrap());
    }
    assert!(!collecting.is_finished());
    collecting.abort();
}

#[tokio::test(flavor = "multi_thread")]
async fn in_a_store_with_many_files_one_from_an_older_job_is_still_reused() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    let key = |number: u32| Hash::of(&number.to_le_bytes());
    for (id, numbers) in [("older", 0..1100), ("newer", 2000..2001)] {
        let put = |sink: &dyn Sink, n: u32| sink.put(&n.to_string(), Some(key(n)), n.to_string().into()).unwrap();
        run(&store, id, files(&store, b""), |sink| numbers.for_each(|n| put(sink, n))).await;
    }
    run(&store, "job", files(&store, b""), |sink| {
        assert_eq!([7, 2000, 3000].map(|n| sink.reuse(&format!("{n}.png"), &key(n)).unwrap()), [true, true, false]);
    })
    .await;
    assert_eq!(read(store.output("job", "7.png").await.unwrap().unwrap()).await, b"7");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_whose_upload_was_cut_off_is_forgotten() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    for id in ["promised", "cut off"] {
        enqueue(&store, id, &files(&store, b"x")).await;
        store.claim(drop).await.unwrap().unwrap();
    }
    store.accept("promised").await.unwrap();
    store.recover().await.unwrap();
    assert_eq!(store.job_status("promised").await.unwrap(), Some(Status::Queued));
    assert_eq!(store.job_status("cut off").await.unwrap(), None);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_job_that_crashes_the_server_does_not_take_its_neighbour_with_it() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    for id in ["guilty", "innocent"] {
        enqueue(&store, id, &files(&store, b"x")).await;
        store.accept(id).await.unwrap();
    }
    for _crash in 0..3 {
        while store.claim(drop).await.unwrap().is_some() {}
        store.recover().await.unwrap();
    }
    assert_eq!(store.job_status("guilty").await.unwrap(), Some(Status::Failed));
    assert_eq!(store.claim(|claim| claim.id).await.unwrap().unwrap(), "innocent");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_store_in_use_or_from_a_newer_release_is_refused_untouched() {
    let data = TempDir::new().unwrap();
    let store = open(&data).await.unwrap();
    assert!(matches!(open(&data).await, Err(Error::Locked)));

    let mut tx = store.write().await.unwrap();
    let from_the_future = "INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time)
                           VALUES (9999, 'later', 1, x'00', 0)";
    sqlx::query(from_the_future).execute(&mut *tx).await.unwrap();
    tx.commit().await.unwrap();
    store.close().await.unwrap();
    let database = || std::fs::read(data.path().join("deckpress.db")).unwrap();
    let before = database();
    assert!(matches!(open(&data).await, Err(Error::Newer)));
    assert!(database() == before);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_backup_of_a_live_store_has_everything_and_overwrites_nothing() {
    let (data, copy) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let store = open(&data).await.unwrap();
    run(&store, "job", files(&store, b"in"), |sink| sink.put("out", None, "out".into()).unwrap()).await;
    let file = copy.path().join("deckpress.db");
    Store::backup(data.path(), &file).await.unwrap();
    assert!(Store::backup(data.path(), &file).await.is_err());
    assert_eq!(read(open(&copy).await.unwrap().output("job", "out").await.unwrap().unwrap()).await, b"out");
}

#[cfg(unix)]
#[tokio::test(flavor = "multi_thread")]
async fn only_its_owner_can_read_a_store_in_a_folder_that_others_can_open() {
    use std::os::unix::fs::PermissionsExt;
    let data = TempDir::new().unwrap();
    std::fs::set_permissions(&data, PermissionsExt::from_mode(0o755)).unwrap();
    let _store = open(&data).await.unwrap();
    for file in ["deckpress.db", "deckpress.db-wal", "deckpress.db-shm"] {
        assert_eq!(data.path().join(file).metadata().unwrap().permissions().mode() & 0o077, 0, "{file}");
    }
}
