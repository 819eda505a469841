package dev.annoop.processor.model;

import com.palantir.javapoet.ClassName;
import java.util.List;
import java.util.Optional;

/**
 * One mapper, and what it reads. Empty values are left to the runtime's defaults.
 *
 * @param name its option, or "" for the arguments
 * @param takes the records that the mapper takes, as the driver can name them
 * @param step whether it takes only an earlier step's records
 */
public record InputModel(
    String name,
    ClassName mapper,
    Types takes,
    Types emits,
    boolean step,
    Optional<ClassName> format,
    Optional<Listing> listing,
    Optional<WholeFile> wholeFile,
    Optional<Combining> combining,
    Optional<RowsModel> rows,
    Optional<Types> plainTypes) {
  /** From {@code @InputFiles}. */
  public record Listing(
      List<String> include,
      List<String> exclude,
      Optional<String> regex,
      Optional<ClassName> filter,
      Optional<Boolean> recursive,
      Optional<String> charset) {}

  /** From {@code @WholeFile}. */
  public record WholeFile(
      Types types,
      Optional<String> maxFileSize,
      Optional<Boolean> unpack,
      Optional<Boolean> decompress,
      Optional<Boolean> relativePaths) {}

  /** From {@code @CombineSmallFiles}. */
  public record Combining(Optional<String> maxSplitSize, Optional<Boolean> mapperPerFile) {}
}
