package dev.annoop.runtime.internal.input.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.input.list.FileFilter;
import dev.annoop.runtime.internal.input.list.Listing;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.MultipleInputs;

/** An input format that finds its input and makes its splits itself, such as one for a database. */
final class OwnSplitSource extends FileSource {
  private static final long serialVersionUID = 1L;

  private final InputFormatDecoder format;

  OwnSplitSource(InputFormatDecoder format, FileFilter filter) {
    super(format, filter);
    this.format = format;
  }

  @Override
  public boolean needsLocations() {
    return format.readsFiles();
  }

  @Override
  public Scan plan(Planning planning) throws IOException, InterruptedException {
    if (planning.progress != null) {
      throw new Refusal(format + " lists its input itself, so it cannot read only the new files.");
    }
    Configuration conf = planning.job.getConfiguration();
    List<String> paths = setInputPaths(planning.locations, conf);
    // The listing refuses input that is missing, or that is not apart from the output.
    FileScan listed = new FileScan(this, planning, paths).checked();
    List<Piece> pieces = new ArrayList<>();
    for (InputSplit split : format.ownSplits(planning.job)) {
      pieces.add(OwnSplit.piece(split, conf));
    }
    return new Scan() {
      @Override
      public List<Piece> pieces() {
        return pieces;
      }

      @Override
      public Stream<String> files() {
        return listed.files();
      }

      @Override
      public boolean isEmpty() {
        return !paths.isEmpty() && listed.isEmpty();
      }

      @Override
      public boolean canCombine() {
        return false;
      }

      @Override
      public Map<String, String> notes() {
        return listed.notes();
      }
    };
  }

  /** Gives the paths to the format through Hadoop's keys, and returns those that are files. */
  private List<String> setInputPaths(List<String> paths, Configuration conf) throws IOException {
    String[] multipleInputs = conf.getStrings(MultipleInputs.DIR_FORMATS);
    if (multipleInputs != null) {
      return Arrays.stream(multipleInputs).map(entry -> entry.split(";", 2)[0]).collect(toList());
    }
    if (!paths.isEmpty()) {
      conf.set(
          FileInputFormat.INPUT_DIR,
          Listing.asGlobs(conf, paths).stream()
              .map(glob -> glob.replaceAll("[\\\\,]", "\\\\$0"))
              .collect(joining(",")));
      // Otherwise some formats drop the files in sub-folders without a word.
      conf.setBoolean(FileInputFormat.INPUT_DIR_RECURSIVE, filter.recursive);
    }
    return format.readsFiles() ? paths : Collections.emptyList();
  }
}
