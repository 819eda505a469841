package dev.annoop.tests.checkpoint;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tests.OtherFileSystem;
import dev.annoop.tests.Packing;
import dev.annoop.tests.SalesTableFixture;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A file that was read is known by its content wherever it turns up, and no other is taken for it.
 */
class MovedInputTest extends SalesTableFixture {
  /** More than a digest covers. */
  private static final String LONG =
      IntStream.range(0, 8000).mapToObj(i -> "1 item" + i + "\n").collect(joining());

  /** Its files cannot grow, and a rename there gives a file a new time. */
  static class ObjectStore extends OtherFileSystem {
    @Override
    public URI getUri() {
      return URI.create("objects:///");
    }

    @Override
    public boolean hasPathCapability(org.apache.hadoop.fs.Path path, String capability) {
      return false;
    }
  }

  private Path land(String name, String text) throws IOException {
    return Files.setLastModifiedTime(write(name, text), FileTime.fromMillis(1_000_123));
  }

  private void assertNothingNew(Run run) {
    assertThat(run.succeeded().err()).contains("nothing new");
  }

  @ParameterizedTest
  @ValueSource(strings = {"link", "hard links", "another file system"})
  void aMovedLandingFolderHasNothingNewAndIsOpenedOnce(String how) throws IOException {
    land("in/a", "1 tea\n");
    land("in/b", LONG);
    ingest().succeeded();
    if (how.equals("link")) {
      Files.createSymbolicLink(
          dir.resolve("in"), Files.move(dir.resolve("in"), dir.resolve("big")));
    } else if (how.equals("hard links")) {
      Files.createDirectory(dir.resolve("big"));
      Files.createLink(dir.resolve("big/a"), dir.resolve("in/a"));
      Files.createLink(dir.resolve("big/b"), dir.resolve("in/b"));
    }
    String input = Map.of("link", "@/in", "hard links", "@/big").getOrDefault(how, "other:@/in");
    String[] again = {OtherFileSystem.OPTION, "--only-new", input, "@/out"};

    assertThat(run(sales(), again).succeeded().err()).contains("nothing new", "another name");
    OtherFileSystem.OPENED.set(0);
    assertThat(run(sales(), again).succeeded().err())
        .contains("nothing new")
        .doesNotContain("another name");
    assertThat(OtherFileSystem.OPENED).hasValue(0);
    assertThat(rows()).hasSize(8001).doesNotHaveDuplicates();
  }

  @Test
  void aLinkBesideItsFileIsThatFileButAnEqualFileIsAnother() throws IOException {
    Path file = land("in/a", "1 tea\n");
    ingest().succeeded();
    Files.createLink(dir.resolve("in/b"), file);
    assertNothingNew(ingest());
    land("in/c", "1 tea\n");
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 tea", "1 tea");
  }

  @Test
  void aFileWaitsUntilItHasItsFinalName() throws IOException {
    Path unfinished = write("in/FlumeData.1.tmp", "1 tea\n");
    write("in/b.gz.part", "x");
    assertThat(ingest().succeeded().err()).containsPattern("Waiting +2 files");
    Files.writeString(unfinished, "1 tea\n1 jam\n");
    Files.move(unfinished, dir.resolve("in/FlumeData.1"));
    ingest().succeeded();
    assertThat(rows()).containsExactly("1 jam", "1 tea");
  }

  @ParameterizedTest
  @CsvSource({"false,false", "false,true", "true,false", "true,true"})
  void aFileThatIsCompressedAfterItWasReadIsReadOnce(boolean large, boolean kept)
      throws IOException {
    String text = large ? LONG : "1 tea\n";
    Path plain = land("in/x.log", text);
    ingest().succeeded();
    Path packed = write("in/x.log.gz", gzip(utf8(text)));
    if (!kept) {
      Files.delete(plain);
    }
    assertNothingNew(ingest());
    Files.move(packed, Files.createDirectory(dir.resolve("in/old")).resolve("1.gz"));
    assertNothingNew(ingest());
  }

  @Test
  void aFileThatLandsWithItsLinkAndItsCompressedCopyIsReadOnce() throws IOException {
    Files.createLink(dir.resolve("in/y.log"), land("in/x.log", LONG));
    write("in/x.log.gz", gzip(utf8(LONG)));
    ingest().succeeded();
    assertNothingNew(ingest());
    assertThat(rows()).hasSize(8000);
  }

  @ParameterizedTest
  @CsvSource({"a.bak,1 jam", "a.bak2,1 jam", "a-old,1 jam", "backup/a,1 jam", "a.1,1 tea"})
  void aCopyFromBeforeAnEditDoesNotMakeTheEditedFileNew(String copy, String first)
      throws IOException {
    land("in/a", "1 tea\n1 egg\n");
    ingest().succeeded();
    Files.createDirectories(dir.resolve("in/" + copy).getParent());
    Files.move(dir.resolve("in/a"), dir.resolve("in/" + copy));
    write("in/a", first + "\n1 egg\n2 ham\n");
    ingest().refused("in/a ");
  }

  @ParameterizedTest
  @CsvSource({"1000, false", "2000, true"})
  void aLargeFileThatWasEditedBeforeItWasCompressedStopsTheRun(int seconds, boolean stops)
      throws IOException {
    Path plain = land("in/x.log", LONG);
    ingest().succeeded();
    Files.delete(plain);
    byte[] packed = gzip(utf8(stops ? LONG.replace("item2000\n", "item9999\n") : LONG));
    // The gzip tool puts the time of its input into the header.
    ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).putInt(4, seconds);
    write("in/x.log.gz", packed);
    if (stops) {
      ingest().refused("may be an edited form of");
    } else {
      assertNothingNew(ingest());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsPackedOrUnpackedStopsTheRun(boolean packed) throws IOException {
    Path first =
        packed ? land("in/a", LONG) : write("in/all.zip", Packing.archive("all.zip", "a", LONG));
    ingest().succeeded();
    if (packed) {
      Files.delete(first);
      write("in/all.zip", Packing.archive("all.zip", "a", LONG));
    } else {
      land("in/a", LONG);
    }
    ingest().refused(packed ? "all.zip holds a file that starts like" : "may have been unpacked");
    if (!packed) {
      // The other members would be taken for new.
      ingest("--on-changed=skip").refused("Move all that was unpacked");
      Files.delete(dir.resolve("in/a"));
    }
    assertNothingNew(ingest("--on-changed=skip"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anEqualFileInThePlaceOfARenamedOneIsNew(boolean runsBetween) throws IOException {
    Path first = land("in/a", "1 tea\n");
    ingest().succeeded();
    Files.move(first, dir.resolve("in/monday"));
    if (runsBetween) {
      assertNothingNew(ingest());
    }
    write("in/a", "1 tea\n");
    ingest().succeeded();
    assertNothingNew(ingest());
    assertThat(rows()).containsExactly("1 tea", "1 tea");
  }

  @Test
  void aFileThatLandsWithAnArchiveOfItStopsTheRun() throws IOException {
    land("in/a", "1 tea\n");
    write("in/all.zip", Packing.archive("all.zip", "a", "1 tea\n"));
    ingest().refused("all.zip holds a file that starts like", "in/a, which is new too");
    ingest("--on-changed=skip").succeeded();
    assertNothingNew(ingest());
    assertThat(rows()).containsExactly("1 tea");
  }

  @Test
  void unpackingIsNoticedThoughTheFirstMemberIsFilteredOut() throws IOException {
    write("in/all.zip", Packing.archive("all.zip", "a.old", "1 jam\n", "b", "1 tea\n"));
    ingest("--exclude=*.old").succeeded();
    land("in/a.old", "1 jam\n");
    land("in/b", "1 tea\n");
    ingest("--exclude=*.old").refused("in/b may have been unpacked");
  }

  @Test
  void aFileThatIsPackedBehindAnUnreadOneStopsTheRun() throws IOException {
    Path read = land("in/b", "1 tea\n");
    ingest().succeeded();
    Files.delete(read);
    write("in/all.zip", Packing.archive("all.zip", "a", "1 jam\n", "b", "1 tea\n"));
    ingest().refused("all.zip holds a file that starts like", "in/b");
  }

  @Test
  void aLargeFileThatIsUnpackedStopsTheRun() throws IOException {
    Path packed = write("in/x.log.gz", gzip(utf8(LONG)));
    ingest().succeeded();
    Files.delete(packed);
    write("in/x.log", LONG);
    ingest().refused("x.log may be another form of");
  }

  @ParameterizedTest
  @CsvSource({"true, b.log.gz", "true, b.log", "false, b.log.gz", "false, b.log"})
  void aCompressedFileThatIsSentAgainWithMoreRowsStopsTheRun(boolean large, String name)
      throws IOException {
    String text = large ? LONG : "1 tea\n1 egg\n";
    Path first = write("in/a.log.gz", gzip(utf8(text)));
    Files.setLastModifiedTime(first, FileTime.fromMillis(1_000_123));
    ingest().succeeded();
    Files.delete(first);
    byte[] again = utf8(text + "2 jam\n");
    write("in/" + name, name.endsWith(".gz") ? gzip(again) : again);
    ingest().refused(name + " starts like", "a.log.gz");
  }

  @Test
  void aFileMayStartWithAllOfACompressedOneThatIsStillThereOrOfAHeader() throws IOException {
    write("in/a.gz", gzip(utf8("1 tea\n1 egg\n")));
    Path header = write("in/header.gz", gzip(utf8("0 item\n")));
    ingest().succeeded();
    Files.delete(header);
    write("in/b", "1 tea\n1 egg\n2 jam\n");
    write("in/c", "0 item\n2 ham\n");
    ingest().succeeded();
    assertThat(rows()).contains("2 jam", "2 ham");
  }

  @ParameterizedTest
  @CsvSource({"skip, left out", "again, read whole"})
  void theStopAndTheSummaryNameEachFileThatTheChoiceAppliesTo(String choice, String fate)
      throws IOException {
    land("in/app.log", "1 tea\n");
    ingest().succeeded();
    write("in/app.log.1", "1 tea\n");
    write("in/app.log", "2 jam\n");
    ingest().refused("2 input files", "app.log has changed", "app.log.1 has the content of");
    assertThat(ingest("--on-changed=" + choice).succeeded().err())
        .containsPattern("Changed +2 files, " + fate + ": .*app.log, .*app.log.1");
  }

  @Test
  void aRenameOnAnObjectStoreIsNoNewFile() throws IOException {
    String[] ingest = {
      "-Dfs.objects.impl=" + ObjectStore.class.getName(), "--only-new", "objects:@/in", "@/out"
    };
    Path file = land("in/a", "1 tea\n");
    run(sales(), ingest).succeeded();
    write("in/done/b", "1 tea\n");
    Files.delete(file);
    assertNothingNew(run(sales(), ingest));
  }

  @Test
  void rotatedLogsAreReadOnceAndTheirNamesAreFreeAgain() throws IOException {
    for (int day = 1; day <= 4; day++) {
      for (int old = day - 2; old >= 0; old--) {
        Files.move(
            dir.resolve("in/log" + (old == 0 ? "" : "." + old)),
            dir.resolve("in/log." + (old + 1)));
      }
      if (day == 3) {
        assertNothingNew(ingest());
      }
      write("in/log", day + " tea\n");
      ingest().succeeded();
    }
    assertThat(rows()).containsExactly("1 tea", "2 tea", "3 tea", "4 tea");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatHasGrownAndBeenRenamedStopsTheRun(boolean large) throws IOException {
    String text = large ? LONG : "1 tea\n1 egg";
    Path file = land("in/app.log", text);
    ingest().succeeded();
    Files.delete(file);
    write("in/2027.log", text + (large ? "" : "\n") + "2 jam\n");
    ingest().refused("2027.log starts with all of", "app.log");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aNewFileMayHaveTheLengthTheTimeAndTheStartOfOneThatIsGone(boolean large) throws IOException {
    String start = large ? LONG : "";
    Path first = land("in/a", start + "2 tea\n");
    ingest().succeeded();
    Files.delete(first);
    land("in/b", start + "2 jam\n");
    ingest("--on-changed=skip").succeeded();
    assertThat(rows()).contains("2 tea", "2 jam");
  }

  @Test
  void aFileMayStartWithAllOfOneThatIsStillThereOrOfAHeader() throws IOException {
    land("in/a", "1 tea\n1 egg\n");
    Path header = land("in/header", "0 item\n");
    ingest().succeeded();
    Files.delete(header);
    write("in/b", "1 tea\n1 egg\n2 jam\n");
    write("in/c", "0 item\n2 ham\n");
    ingest().succeeded();
    assertThat(rows()).contains("2 jam", "2 ham");
  }

  @Test
  void equalFilesInTwoPartitionsAreTwoFiles() throws IOException {
    Path first = land("in/shop=1/a", "1 tea\n");
    ingest().succeeded();
    land("in/shop=2/a", "1 tea\n");
    ingest().succeeded();
    Files.delete(first);
    write("in/shop=3/a", "1 tea\n");
    ingest().succeeded();
    assertThat(rows()).hasSize(3);
  }

  @Test
  void aCopyWithANewTimeStopsTheRunAndIsSkippedOnce() throws IOException {
    Path file = land("in/a", "1 tea\n");
    ingest().succeeded();
    write("in/copy/a", "1 tea\n");
    Files.delete(file);
    ingest().refused("copy/a has the content of");
    assertNothingNew(ingest("--on-changed=skip"));
    assertNothingNew(ingest());
  }

  @Test
  void aTouchedFileIsReadOnceIfItsDigestCoversAllOfIt() throws IOException {
    land("in/a", "1 tea\n");
    land("in/b", LONG);
    ingest().succeeded();
    write("in/a", "1 tea\n");
    assertNothingNew(ingest());
    write("in/b", LONG);
    ingest().refused("b has changed");
  }

  @Test
  void twoRunsNeverBothTakeAFileThatMovesBetweenThem() throws Exception {
    Path file = land("in/a", "1 tea\n");
    String outcome =
        around(
            () -> {
              Files.move(file, dir.resolve("in/b"));
              execute("--only-new", "@/in", "@/out");
            },
            "--only-new",
            "@/in",
            "@/out");
    assertThat(outcome).contains("Another run has added");
    assertThat(rows()).containsExactly("1 tea");
  }

  @ParameterizedTest
  @CsvSource({
    "day=2/part-0-abc.txt, day=2/part-0-def.txt, day=1/a, true",
    "day=02/a, day=2/b, day=1/a, true",
    "part-0-abc.txt, part-0-def.txt, _SUCCESS, true",
    "day=2/a, day=2/b, _SUCCESS, false",
    "new/a, new/b, old/a, false",
    "day=2/part-m-00000, day=2/part-1a0123456789abcdef0-m-00000, day=1/a, false"
  })
  void aReplacedPartitionStopsItsFollowerButAnEmptiedLandingFolderDoesNot(
      String gone, String replacement, String staying, boolean stops) throws IOException {
    Path old = land("in/" + gone, "2 tea\n");
    land("in/" + staying, "1 egg\n");
    ingest().succeeded();
    Files.delete(old);
    write("in/" + replacement, "2 jam\n2 tea\n");
    if (stops) {
      ingest().refused("has replaced the files that earlier runs read");
      assertNothingNew(ingest("--on-changed=skip"));
    }
    ingest().succeeded();
    assertThat(rows().contains("2 jam")).isEqualTo(!stops);
  }
}
