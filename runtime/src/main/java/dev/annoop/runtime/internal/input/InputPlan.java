package dev.annoop.runtime.internal.input;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Refusal;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import dev.annoop.runtime.internal.spi.source.Planning;
import dev.annoop.runtime.internal.spi.source.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;

/** What one input holds, and the splits in which it will be read. Made once, on the client. */
public final class InputPlan {
  public final InputSpec input;
  public final Scan scan;
  public final int fileCount;
  public final long bytes;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<CombinedSplit> splits;

  public InputPlan(InputSpec input, Planning planning) throws IOException, InterruptedException {
    this(input, input.source.plan(planning), planning);
  }

  public InputPlan(InputSpec input, Scan scan, Planning planning) throws IOException {
    this.input = input;
    this.scan = scan;
    fileCount = (int) scan.files().count();
    scan.pieces().forEach(piece -> pieces.add(piece.withNumber(pieces.size())));
    bytes = pieces.stream().mapToLong(piece -> piece.length).sum();
    splits =
        splitsOf(
            input.combined
                ? SplitPacker.pack(pieces, input.maxSplitBytes, planning.capacity)
                : pieces.stream().map(Collections::singletonList).collect(toList()));
    String remedy =
        scan.canCombine() && !input.combined && fileCount > splits.size() / 2
            ? "Add @CombineSmallFiles to the mapper."
            : "Use larger splits.";
    planning.capacity.checkMapTasks(splits.size(), remedy);
    checkMetadata(planning.job.getConfiguration(), remedy);
  }

  private List<CombinedSplit> splitsOf(List<List<Piece>> packed) {
    return packed.stream().map(own -> new CombinedSplit(input.index, own)).collect(toList());
  }

  private void checkMetadata(Configuration conf, String remedy) throws Refusal {
    long limit =
        conf.getLong(
            MRJobConfig.SPLIT_METAINFO_MAXSIZE, MRJobConfig.DEFAULT_SPLIT_METAINFO_MAXSIZE);
    long size = 13;
    for (CombinedSplit split : splits) {
      // A split has a count of hosts, an offset of up to five bytes, a length, and the hosts.
      size += 6 + WritableUtils.getVIntSize(split.getLength());
      for (String host : split.getLocations()) {
        size += 1 + host.length();
      }
    }
    if (limit > 0 && size > limit) {
      throw Refusal.of(
          "This input needs %s, but their metadata would pass %s (%d bytes). %s",
          Sizes.count(splits.size(), "map task"),
          MRJobConfig.SPLIT_METAINFO_MAXSIZE,
          limit,
          remedy);
    }
  }

  public List<Piece> pieces() {
    return Collections.unmodifiableList(pieces);
  }

  public List<CombinedSplit> splits() {
    return Collections.unmodifiableList(splits);
  }

  /** Packs the pieces into about {@code count} splits of even cost, wherever they are stored. */
  public List<CombinedSplit> evenSplits(int count) {
    return splitsOf(SplitPacker.cutEvenly(pieces, count));
  }
}
