package dev.annoop.tests.input;

import static org.assertj.core.api.Assertions.assertThat;

import dev.annoop.tests.JobTest;
import dev.annoop.tests.OtherFileSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.PathFilter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ListingTest extends JobTest {
  /** Accepts what stock Hadoop would prune whole folders with. */
  static final class TextFiles implements PathFilter {
    @Override
    public boolean accept(org.apache.hadoop.fs.Path path) {
      return path.getName().endsWith(".txt");
    }
  }

  @Test
  void foldersAreReadRecursivelyInPathOrderAndEachFileOnce() throws IOException {
    writeNamed("z", "s/b", "a", "s/t/c");
    assertThat(lines(echo(), "@/in")).containsExactly("a", "s/b", "s/t/c", "z");
    assertThat(lines(echo(), "@/in/z", "@/in", "@/in/a", "@/in/s/../s/b"))
        .containsExactly("z", "a", "s/b", "s/t/c");
    assertThat(lines(job(Echo.class), "@/in")).containsExactlyInAnyOrder("a", "s/b", "s/t/c", "z");
    assertThat(lines(echo().recursive(false), "@/in")).containsExactly("a", "z");
  }

  @Test
  void hiddenAndUnfinishedFilesAreSkippedUnlessTypedOut() throws IOException {
    writeNamed("_temporary/p1", "x/p2", "d._COPYING_", ".profile");
    assertThat(lines(echo(), "@/in/*/p*")).containsExactly("x/p2");
    assertThat(lines(echo(), "@/in/.profile", "@/in/_temporary/p*"))
        .containsExactly(".profile", "_temporary/p1");
    assertThat(run(echo(), "@/in", "@/all").succeeded().err())
        .contains("1 file", "0 filtered out, 3 hidden");
  }

  @Test
  void filtersApplyToFilesNotFolders() throws IOException {
    writeNamed("a.txt", "s/b.txt", "s/c.log", "s/t/D.TXT");
    assertThat(lines(echo().filter(TextFiles.class), "@/in")).containsExactly("a.txt", "s/b.txt");
    assertThat(lines(echo().include("*.txt"), "@/in"))
        .containsExactly("a.txt", "s/b.txt", "s/t/D.TXT");
    assertThat(lines(echo().include("s/*").exclude("*.{log,tmp}"), "@/in"))
        .containsExactly("s/b.txt");
    assertThat(lines(echo().exclude("**/t/**"), "@/in"))
        .containsExactly("a.txt", "s/b.txt", "s/c.log");
    assertThat(lines(echo().regex("/s/[bc]\\."), "@/in")).containsExactly("s/b.txt", "s/c.log");
    assertThat(lines(echo().include("*.txt"), "--include", "*.log", "@/in"))
        .containsExactly("s/c.log");
  }

  @Test
  void filtersThatLeaveNothingAreRefused() throws IOException {
    writeNamed("a.log");
    run(echo(), "--include", "*.lgo", "@/in", "@/out").refused("leave out all", dir + "/in/a.log");
    run(echo().include("*.txt"), "@/in/a.log", "@/out").refused("leave out all");
  }

  @Test
  void globsAndLists() throws IOException {
    writeNamed("0.txt", "a/1.txt", "a/b/2.txt", "a/b/3.log");
    assertThat(lines(echo(), "@/in/**/*.txt")).containsExactly("0.txt", "a/1.txt", "a/b/2.txt");
    assertThat(lines(echo(), "@/in/a/**")).containsExactly("a/1.txt", "a/b/2.txt", "a/b/3.log");
    assertThat(lines(echo(), "@/in/{0.txt,a/{b/3,9}.log},@/in/?/[!0].txt"))
        .containsExactly("0.txt", "a/b/3.log", "a/1.txt");
    assertThat(lines(echo(), "file://@/in/*/b/2.*")).containsExactly("a/b/2.txt");
    run(echo(), "@/in/[a", "@/x").refused("not a valid glob");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a[1]",
        "12:30.log",
        "a,b",
        "a b%20c#d?",
        "${user.name}",
        "back\\slash",
        "trailing ",
        "{x"
      })
  void aPathThatExistsIsTakenAsTyped(String name) throws IOException {
    writeNamed(name, "a1", "a", "b");
    assertThat(lines(echo(), "@/in/" + name)).containsExactly(name);
    assertThat(lines(echo(), "@/in")).containsExactlyInAnyOrder(name, "a1", "a", "b");
  }

  @Test
  void aBrokenLinkIsAnErrorUnlessExcluded() throws IOException {
    writeNamed("a");
    Files.createSymbolicLink(dir.resolve("in/broken"), dir.resolve("nowhere"));
    run(echo(), "@/in", "@/out").refused(dir + "/in/broken", "broken link");
    assertThat(lines(echo().exclude("broken"), "@/in")).containsExactly("a");
  }

  @Test
  void linksAreFollowedAndEachFileReadOnce() throws IOException {
    writeNamed("b");
    write("elsewhere/c", "c\n");
    Files.createSymbolicLink(dir.resolve("in/self"), dir.resolve("in"));
    Files.createSymbolicLink(dir.resolve("in/alias"), dir.resolve("in/b"));
    Files.createSymbolicLink(dir.resolve("in/more"), dir.resolve("elsewhere"));
    assertThat(lines(echo(), "@/in", "@/elsewhere")).containsExactly("b", "c");
    assertThat(lines(echo(), "@/in/**/[bc]")).containsExactly("b", "c");
  }

  @Test
  void outputThatTheNextRunWouldReadIsRefused() throws IOException {
    writeNamed("a.txt");
    Files.createSymbolicLink(dir.resolve("link"), dir.resolve("in"));
    run(echo(), "@/in", "@/in/deep/out").refused("inside the input");
    run(echo(), "@/in", "@/link/out").refused("inside the input");
    run(echo(), "@/in/*", "@/in/out").refused("inside the input");
    assertThat(dir.resolve("in").toFile().list()).containsExactly("a.txt");
    run(echo(), "@/in/*.txt", "@/in/out").succeeded();
  }

  @Test
  void anArgumentThatMatchesNothingIsAnErrorButAnEmptyFolderIsNot() throws IOException {
    Files.createDirectory(dir.resolve("in"));
    run(echo(), "@/in", "@/missing", "@/out").refused(dir + "/missing does not exist");
    run(echo(), "@/in/*", "@/out").refused("matches no files");
    assertThat(dir.resolve("out")).doesNotExist();
    assertThat(lines(echo(), "@/in")).isEmpty();
    assertThat(dir.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void severalFileSystemsAtOnce() throws IOException {
    writeNamed("a");
    for (int i = 100; i < 300; i++) {
      write("far/" + i / 10 + "/" + i + ".gz", gzip(utf8(i + "\n")));
    }
    assertThat(lines(echo(), OtherFileSystem.OPTION, "@/in,other:@/far/**/*.gz"))
        .containsExactlyElementsOf(
            Stream.concat(Stream.of("a"), IntStream.range(100, 300).mapToObj(Integer::toString))
                .toList());
  }

  @Test
  void aFilterIgnoresCaseOnlyInTheSuffixAfterItsLastWildcard() throws IOException {
    writeNamed("app.PROD-1.log", "app.prod-2.LOG", "app.prod-3.log");
    assertThat(lines(echo(), "--include", "app.prod-*.log", "@/in"))
        .containsExactly("app.prod-2.LOG", "app.prod-3.log");
  }

  @Test
  void aHadoopArchiveIsAFolder() throws IOException {
    String index = "%2F dir 0+493+u+g 0 0 a \n%2Fa file part-0 0 4 0+420+u+g \n";
    write("logs.har/part-0", "one\n");
    write("logs.har/_index", index);
    write("logs.har/_masterindex", "3 \n0 " + Integer.MAX_VALUE + " 0 " + index.length() + " \n");
    assertThat(lines(echo(), "har://@/logs.har")).containsExactly("one");
  }
}
