package dev.annoop.runtime.internal.input;

import static java.util.Objects.requireNonNull;

import dev.annoop.runtime.internal.input.skip.Skips;
import dev.annoop.runtime.internal.settings.InputSpec;
import dev.annoop.runtime.internal.spi.Bytes;
import dev.annoop.runtime.internal.spi.Classes;
import dev.annoop.runtime.internal.spi.Heap;
import dev.annoop.runtime.internal.spi.source.Host;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.ByteArrayInputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configurable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.mapreduce.InputSplit;
import org.jspecify.annotations.Nullable;

/** The pieces of one map task; a split in both of Hadoop's APIs. */
public final class CombinedSplit extends InputSplit
    implements org.apache.hadoop.mapred.InputSplit, Configurable {
  private static final int HOSTS_NAMED = 3;

  private final List<Piece> pieces;
  private int input;

  /** Hadoop sets it in a task, where it leads to the class of the payloads. */
  private @Nullable Configuration settings;

  /** Hadoop gives a task's reader and mapper the same split object, and nothing else in common. */
  private @Nullable SplitReader reader;

  /** Hadoop calls this, and then {@link #readFields}. */
  public CombinedSplit() {
    this(0, new ArrayList<>());
  }

  CombinedSplit(int input, List<Piece> pieces) {
    this.input = input;
    this.pieces = pieces;
  }

  public SplitReader open(InputSpec input, Heap heap, Configuration conf, Skips skips)
      throws IOException {
    reader = new SplitReader(input, heap, conf, pieces, skips);
    return reader;
  }

  /** The reader that Hadoop made for this map task. */
  public SplitReader reader() {
    return requireNonNull(reader);
  }

  /** The index of the input that all of the pieces are from. */
  public int input() {
    return input;
  }

  public List<Piece> pieces() {
    return pieces;
  }

  @Override
  public long getLength() {
    return pieces.stream().mapToLong(piece -> piece.length).sum();
  }

  /** The hosts that hold the most of this split, leaving out any that hold little of it. */
  @Override
  public String[] getLocations() {
    Map<String, Long> held = new LinkedHashMap<>();
    for (Piece piece : pieces) {
      for (Host host : piece.hosts) {
        held.merge(host.name, piece.cost(), Long::sum);
      }
    }
    long most = held.values().stream().reduce(0L, Math::max);
    return held.entrySet().stream()
        .filter(host -> 2 * host.getValue() >= most)
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(pieces.size() == 1 ? Integer.MAX_VALUE : HOSTS_NAMED)
        .map(Map.Entry::getKey)
        .toArray(String[]::new);
  }

  // The split travels as one block, since Hadoop's streams are slow for small reads and writes.
  @Override
  public void write(DataOutput out) throws IOException {
    Bytes block = new Bytes();
    DataOutput data = new DataOutputStream(block);
    data.writeInt(input);
    data.writeUTF(pieces.get(0).payload.getClass().getName());
    for (Piece piece : pieces) {
      piece.write(data);
    }
    out.writeInt(block.length);
    out.write(block.array, 0, block.length);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    byte[] bytes = new byte[in.readInt()];
    in.readFully(bytes);
    DataInputStream block = new DataInputStream(new ByteArrayInputStream(bytes));
    input = block.readInt();
    Class<?> payload = Classes.named(block.readUTF(), getConf());
    pieces.clear();
    while (block.available() > 0) {
      pieces.add(Piece.read(block, (Writable) Classes.create(payload)));
    }
  }

  @Override
  public void setConf(Configuration conf) {
    settings = conf;
  }

  @Override
  public Configuration getConf() {
    return settings == null ? new Configuration(false) : settings;
  }

  @Override
  public String toString() {
    String first = pieces.isEmpty() ? "nothing" : pieces.get(0).toString();
    return pieces.size() <= 1 ? first : first + " and " + (pieces.size() - 1) + " more";
  }
}
