package dev.annoop.runtime.internal.input.bytes;

import dev.annoop.runtime.internal.compression.Archive;
import dev.annoop.runtime.internal.files.UserPaths;
import dev.annoop.runtime.internal.input.list.ListedFile;
import dev.annoop.runtime.internal.spi.FatalException;
import dev.annoop.runtime.internal.spi.Sizes;
import dev.annoop.runtime.internal.spi.source.Piece;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.File;
import java.io.IOException;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/** The payload of a piece of a listed file: what the listing knew of that file. */
public final class FileFacts implements Writable {
  private static final FileFacts UNLISTED = new FileFacts();

  private int relativeStart;
  private int partitionStart = Integer.MAX_VALUE;
  private boolean growing;
  private boolean unknownKind;

  /** The starts and ends of the parts of a merged file that an earlier run has read. */
  private long[] gaps = {};

  /** Whether they count bytes of text, and not records. */
  private boolean gapsInBytes;

  /** An archive's members are numbered from the first in these steps. Any other file has 0. */
  private int memberStep;

  private int firstMember;

  // These never leave their process.
  private boolean member;
  private @Nullable String partitionPath;

  private FileFacts() {}

  public FileFacts(ListedFile file) {
    relativeStart = file.relativeStart;
    partitionStart = file.partitionStart();
    growing = file.growing;
    gaps = file.gaps;
    gapsInBytes = file.header >= 0;
  }

  public static FileFacts of(Piece piece) {
    return piece.payload instanceof FileFacts ? (FileFacts) piece.payload : UNLISTED;
  }

  /** A copy of a whole file, which had this path in its table. */
  public static Piece copy(File file, String partitionPath) {
    FileFacts facts = new FileFacts();
    facts.partitionPath = partitionPath;
    return Piece.whole(UserPaths.fromFile(file).toString(), file.length()).withPayload(facts);
  }

  /**
   * Describes an archive, whose members are numbered {@code first}, {@code first + step} and so on.
   */
  public static FileFacts ofArchive(ListedFile file, int first, int step) {
    FileFacts facts = new FileFacts(file);
    facts.firstMember = first;
    facts.memberStep = step;
    return facts;
  }

  /** Describes a file whose suffix names an archive or a codec that Annoop does not read. */
  public static FileFacts ofUnknownKind(ListedFile file) {
    FileFacts facts = new FileFacts(file);
    facts.unknownKind = true;
    return facts;
  }

  public static Piece member(Piece archive, Archive.Member file, int index) throws FatalException {
    FileFacts outer = of(archive);
    long number = outer.firstMember + (long) index * outer.memberStep;
    if (number > Integer.MAX_VALUE) {
      throw FatalException.of(
          "it has more members than there are task numbers for, beside the job's %s. Run on fewer"
              + " at a time.",
          Sizes.count(outer.memberStep, "archive"));
    }
    FileFacts facts = new FileFacts();
    facts.relativeStart = outer.relativeStart;
    facts.partitionStart = outer.partitionStart;
    facts.member = true;
    return Piece.whole(archive.path + "/" + file.name, file.size)
        .withPayload(facts)
        .withNumber((int) number);
  }

  /** The path below the input argument; the name, if the file is the argument. */
  public static String relativePath(Piece piece) {
    int start = of(piece).relativeStart;
    return piece.path.substring(
        start < piece.path.length() ? start : piece.path.lastIndexOf('/') + 1);
  }

  /** The end of the path, from the first folder that can give a row its fields. */
  public static String partitionPath(Piece piece) {
    FileFacts facts = of(piece);
    return facts.partitionPath != null
        ? facts.partitionPath
        : piece.path.substring(Math.min(facts.partitionStart, piece.path.length()));
  }

  /** Whether the file was open for writing, and so is read up to its last whole record. */
  public boolean isGrowing() {
    return growing;
  }

  public boolean isOfUnknownKind() {
    return unknownKind;
  }

  public boolean isArchive() {
    return memberStep > 0;
  }

  boolean isMember() {
    return member;
  }

  /** The bounds of the records that are left out by their number. */
  public long[] recordGaps() {
    return gapsInBytes ? UNLISTED.gaps : gaps;
  }

  /** The bounds of the text that is left out. */
  long[] textGaps() {
    return gapsInBytes ? gaps : UNLISTED.gaps;
  }

  @Override
  public void write(DataOutput out) throws IOException {
    for (int number :
        new int[] {relativeStart, partitionStart, memberStep, firstMember, gaps.length}) {
      WritableUtils.writeVInt(out, number);
    }
    for (long bound : gaps) {
      WritableUtils.writeVLong(out, bound);
    }
    out.writeBoolean(gapsInBytes);
    out.writeBoolean(growing);
    out.writeBoolean(unknownKind);
  }

  @Override
  public void readFields(DataInput in) throws IOException {
    relativeStart = WritableUtils.readVInt(in);
    partitionStart = WritableUtils.readVInt(in);
    memberStep = WritableUtils.readVInt(in);
    firstMember = WritableUtils.readVInt(in);
    int bounds = WritableUtils.readVInt(in);
    gaps = bounds == 0 ? UNLISTED.gaps : new long[bounds];
    for (int i = 0; i < gaps.length; i++) {
      gaps[i] = WritableUtils.readVLong(in);
    }
    gapsInBytes = in.readBoolean();
    growing = in.readBoolean();
    unknownKind = in.readBoolean();
  }
}
