package dev.annoop.runtime.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.format.DataType;
import dev.annoop.runtime.internal.hadoop.UserPaths;
import dev.annoop.runtime.internal.model.Destination;
import dev.annoop.runtime.internal.model.Refusal;
import dev.annoop.runtime.internal.output.FileOps;
import dev.annoop.runtime.internal.output.OutputFolder;
import dev.annoop.runtime.internal.source.FormatSource;
import dev.annoop.runtime.internal.source.InputPlan;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.math.BigInteger;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.CodeSource;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.io.WritableUtils;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * The steps that earlier tries of a workflow have finished, in a private folder below {@code
 * --keep-steps}. Each has a file that says what it was made from.
 */
final class KeptSteps {
  private static final Pattern HAS_OWNERS = Pattern.compile("file|hdfs|s?webhdfs|viewfs");

  /** These change nothing in a step's result. */
  private static final List<Flag<?>> NO_EFFECT = Arrays.asList(Flag.THREADS, Flag.OVERWRITE);

  /** Raise this when the bytes of a step's records change, so that older ones are never read. */
  private static final String ENCODING = "1";

  final Path home;
  private final Configuration conf;
  private final FileSystem fs;
  private final int resumeAt;
  private final Map<String, String> codeHashes = new HashMap<>();

  KeptSteps(String typed, int resumeAt, String workflow, OutputFolder output, Configuration conf)
      throws IOException {
    Path folder = UserPaths.qualify(typed, conf);
    this.conf = conf;
    this.resumeAt = resumeAt;
    fs = folder.getFileSystem(conf);
    home =
        new Path(
            folder,
            "_steps-"
                + hash(Stream.of(
                        workflow,
                        output.path().toString(),
                        UserGroupInformation.getCurrentUser().getUserName()))
                    .substring(0, 16));
    if (UserPaths.isWithin(UserPaths.identity(home, conf), output.path().toString())) {
      throw new Refusal("--keep-steps needs a folder outside OUTPUT.");
    }
    if (ZoneFolder.isInZone(output.path(), conf) && !ZoneFolder.isInZone(home, conf)) {
      throw new Refusal(
          "OUTPUT is in an encryption zone, so --keep-steps needs a folder in one too.");
    }
    if (!fs.exists(home)) {
      fs.mkdirs(folder);
      fs.mkdirs(home, StepFolders.PRIVATE);
    }
    FileStatus status = fs.getFileStatus(home);
    if (HAS_OWNERS.matcher(fs.getUri().getScheme()).matches()
        && ((status.getPermission().toShort() & 077) != 0
            || !status
                .getOwner()
                .equals(
                    UserPaths.isLocal(home.toString())
                        ? System.getProperty("user.name")
                        : UserGroupInformation.getCurrentUser().getShortUserName()))) {
      throw Refusal.of(
          "%s is not private to you, so what it holds cannot be trusted. Remove it.",
          UserPaths.display(home));
    }
  }

  void clear() throws IOException {
    fs.delete(home, true);
  }

  private static String hash(Stream<String> lines) {
    MessageDigest digest = sha256();
    lines.forEachOrdered(line -> digest.update((line.length() + ":" + line).getBytes(UTF_8)));
    return hex(digest);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError(e);
    }
  }

  private static String hex(MessageDigest digest) {
    return String.format("%064x", new BigInteger(1, digest.digest()));
  }

  /** Of the jar or the folder that a class is from. */
  private String hashOf(Class<?> type) throws IOException {
    CodeSource source = type.getProtectionDomain().getCodeSource();
    if (source == null
        || source.getLocation() == null
        || !source.getLocation().getProtocol().equals("file")) {
      return UUID.randomUUID().toString();
    }
    String known = codeHashes.get(source.getLocation().toString());
    if (known == null) {
      MessageDigest digest = sha256();
      try (Stream<java.nio.file.Path> files = Files.walk(Paths.get(source.getLocation().toURI()))) {
        for (java.nio.file.Path file :
            files.filter(Files::isRegularFile).sorted().collect(toList())) {
          IOUtils.copyBytes(
              Files.newInputStream(file),
              new DigestOutputStream(new IOUtils.NullOutputStream(), digest),
              64 * 1024,
              true);
        }
      } catch (URISyntaxException e) {
        throw new IOException(e);
      }
      known = hex(digest);
      codeHashes.put(source.getLocation().toString(), known);
    }
    return known;
  }

  /** One step of this try, by its place in the workflow. */
  final class Step {
    private final int number;
    private final Path file;
    private final @Nullable Configuration own;
    private final Properties earlier = new Properties();
    private final Properties now = new Properties();

    /** Takes the configuration that the workflow has given the step's driver, if any. */
    Step(int number, @Nullable Configuration own) {
      this.own = own;
      this.number = number;
      file = new Path(home, StepLinks.label(number));
      try (InputStream in = fs.open(file)) {
        earlier.load(in);
      } catch (IOException | IllegalArgumentException e) {
        earlier.clear();
      }
    }

    /** Whether this folder is as the step left it in an earlier try. */
    boolean hasWritten(Path output) throws IOException {
      return output.toString().equals(earlier.getProperty("output"))
          && stampOf(output).equals(earlier.getProperty("files"));
    }

    /** Null if the step must run. */
    @Nullable RunResult reuse(JobPlan plan, Request request) throws IOException {
      now.setProperty("code", hash(codeOf(plan)));
      now.setProperty("basis", hash(basisOf(plan, request)));
      // A format that makes its own splits may read what no listing shows.
      if (!Objects.equals(now.get("basis"), earlier.get("basis"))
          || (number >= resumeAt && !Objects.equals(now.get("code"), earlier.get("code")))
          || plan.spec.inputs.stream()
              .anyMatch(
                  input ->
                      input.source() instanceof FormatSource
                          && ((FormatSource) input.source()).makesOwnSplits())) {
        return null;
      }
      try {
        Path output = new Path(earlier.getProperty("output"));
        Counters counters = new Counters();
        counters.readFields(
            new DataInputStream(
                new ByteArrayInputStream(
                    Base64.getDecoder().decode(earlier.getProperty("counters")))));
        return hasWritten(output)
                && (!requireNonNull(request.step).intermediate || isReadable(output))
            ? RunResult.reused(
                plan, output, counters, Long.parseLong(earlier.getProperty("written")))
            : null;
      } catch (IOException | RuntimeException e) {
        return null;
      }
    }

    /** What {@code --resume-at} vouches for. */
    private Stream<String> codeOf(JobPlan plan) throws IOException {
      List<Class<?>> classes = new ArrayList<>(Arrays.asList(plan.driver, KeptSteps.class));
      plan.spec.inputs.forEach(input -> classes.add(input.mapper));
      if (plan.spec.shuffle.reducer != null) {
        classes.add(plan.spec.shuffle.reducer);
      }
      List<String> code = stampsOf(plan, true);
      for (Class<?> type : classes) {
        code.add(hashOf(type));
      }
      return code.stream();
    }

    /** Of either the jars or the other files that the job ships. */
    private List<String> stampsOf(JobPlan plan, boolean jars) throws IOException {
      List<String> stamps = new ArrayList<>();
      for (Path read : plan.filesRead) {
        if (read.getName().endsWith(".jar") == jars) {
          FileStatus status = read.getFileSystem(conf).getFileStatus(read);
          stamps.add(read + " " + status.getLen() + " " + status.getModificationTime());
        }
      }
      return stamps;
    }

    /**
     * All but the code that the result depends on. An earlier step's folder has a new name each
     * time that it runs.
     */
    private Stream<String> basisOf(JobPlan plan, Request request) throws IOException {
      List<String> basis =
          new ArrayList<>(
              Arrays.asList(
                  ENCODING,
                  plan.driver.getName(),
                  requireNonNull(request.step).intermediate ? "" : plan.output.path().toString()));
      request
          .values()
          .forEach(
              (option, value) -> {
                if (NO_EFFECT.stream().noneMatch(flag -> flag.key().equals(option))) {
                  basis.add(
                      option
                          + "="
                          + value
                          + (value instanceof Pattern ? ((Pattern) value).flags() : ""));
                }
              });
      basis.add("reducers=" + request.step.reducers);
      for (Class<?> type :
          Arrays.asList(plan.spec.mainOutput().key, plan.spec.mainOutput().value)) {
        basis.add(type.getName() + DataType.of(type).map(DataType::layout).orElse(""));
      }
      basis.addAll(stampsOf(plan, false));
      if (own != null) {
        own.forEach(entry -> basis.add(entry.getKey() + "=" + entry.getValue()));
      }
      return Stream.concat(basis.stream(), plan.input.each.stream().flatMap(InputPlan::stamps));
    }

    private Stream<FileStatus> filesOf(Path output) throws IOException {
      FileOps store = new FileOps(output, conf);
      return Stream.of(
              store.tree(output, name -> name.startsWith(Destination.WORK_PREFIX)),
              store.tree(StepFolders.asideOf(output), name -> false))
          .flatMap(tree -> tree.values().stream())
          .filter(entry -> !entry.isDirectory());
    }

    private String stampOf(Path output) throws IOException {
      return hash(
          filesOf(output)
              .map(
                  entry ->
                      entry.getPath() + " " + entry.getLen() + " " + entry.getModificationTime()));
    }

    private boolean isReadable(Path output) throws IOException {
      for (FileStatus entry : filesOf(output).collect(toList())) {
        try (InputStream in = fs.open(entry.getPath())) {
          if (entry.getLen() > 0 && in.read() < 0) {
            return false;
          }
        }
      }
      return true;
    }

    /** Notes that the step has finished, unless it has no counters to give again. */
    void keep(RunResult result) throws IOException {
      if (result.hasCounters()) {
        now.setProperty("output", result.output().toString());
        now.setProperty("files", stampOf(result.output()));
        now.setProperty(
            "counters",
            Base64.getEncoder().encodeToString(WritableUtils.toByteArray(result.counters())));
        now.setProperty("written", Long.toString(result.mainRecords()));
        // A rename, so that a kill cannot leave half of it.
        Path temporary = file.suffix(".new");
        try (OutputStream out = fs.create(temporary)) {
          now.store(out, null);
        }
        fs.delete(file, false);
        fs.rename(temporary, file);
      }
    }
  }
}
