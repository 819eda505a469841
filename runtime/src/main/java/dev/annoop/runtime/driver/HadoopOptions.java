package dev.annoop.runtime.driver;

import dev.annoop.runtime.common.Refusal;
import dev.annoop.runtime.common.UserPaths;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.GenericOptionsParser;

/** Hadoop's generic options, which its own parser takes only once each and only up front. */
final class HadoopOptions {

  /** What Hadoop records as the source of a {@code -D} value. */
  private static final String FROM_COMMAND_LINE = "from command line";

  private final Map<String, String> definitions = new LinkedHashMap<>();
  private final List<Path> files = new ArrayList<>();

  /** Applies the options to {@code conf}. */
  HadoopOptions(Arguments arguments, Configuration conf) throws IOException {
    // ToolRunner may have taken some already.
    for (Map.Entry<String, String> entry : conf) {
      String[] sources = conf.getPropertySources(entry.getKey());
      if (sources != null && Arrays.asList(sources).contains(FROM_COMMAND_LINE)) {
        definitions.put(entry.getKey(), entry.getValue());
      }
    }
    for (String definition : arguments.values("-D")) {
      int equals = definition.indexOf('=');
      if (equals < 1) {
        throw new Refusal("-D takes KEY=VALUE, but got '" + definition + "'.");
      }
      definitions.put(definition.substring(0, equals), definition.substring(equals + 1));
    }
    for (String typed : arguments.values("-conf")) {
      File file =
          UserPaths.isLocal(typed) ? new File(new Path(typed).toUri().getPath()) : new File(typed);
      if (!file.isFile()) {
        throw new Refusal("The -conf file " + typed + " does not exist.");
      }
      conf.addResource(file.toURI().toURL());
      files.add(UserPaths.fromFile(file));
    }
    define(conf);

    List<String> generic = new ArrayList<>();
    for (String name : Arrays.asList("-fs", "-jt")) {
      List<String> values = arguments.values(name);
      if (!values.isEmpty()) {
        Collections.addAll(generic, name, values.get(values.size() - 1));
      }
    }
    merge("-files", "tmpfiles", arguments, conf, generic);
    merge("-archives", "tmparchives", arguments, conf, generic);
    merge("-libjars", "tmpjars", arguments, conf, generic);
    if (!generic.isEmpty()) {
      try {
        new GenericOptionsParser(conf, generic.toArray(new String[0]));
      } catch (FileNotFoundException | IllegalArgumentException e) {
        throw new Refusal("Cannot use " + String.join(" ", generic) + ": " + e.getMessage(), e);
      }
    }
    conf.setBoolean(Job.USED_GENERIC_PARSER, true);
  }

  private void merge(
      String name, String key, Arguments arguments, Configuration conf, List<String> generic) {
    if (arguments.has(name)) {
      Set<String> all = new LinkedHashSet<>(conf.getStringCollection(key));
      all.addAll(arguments.values(name));
      Collections.addAll(generic, name, String.join(",", all));
      definitions.remove(key);
    }
  }

  /** Sets the {@code -D} values, again after anything that they must win over. */
  void define(Configuration conf) {
    definitions.forEach((key, value) -> conf.set(key, value, FROM_COMMAND_LINE));
  }

  /** The files that the options and the job's cache settings name. */
  List<Path> filesRead(Job job) throws IOException {
    Configuration conf = job.getConfiguration();
    List<Path> all = new ArrayList<>(files);
    for (URI uri : shipped(conf)) {
      all.add(withoutLink(uri, conf));
    }
    for (String jar : conf.getStringCollection("tmpjars")) {
      all.add(UserPaths.qualify(jar, conf));
    }
    if (job.getJar() != null) {
      all.add(UserPaths.qualifyLocally(job.getJar(), conf));
    }
    return all;
  }

  /**
   * The local runner links shipped files into the working folder, and keeps quiet if a name is
   * taken. Tasks would then read the wrong file.
   */
  static void checkLocalLinks(Configuration conf) throws IOException {
    for (URI uri : shipped(conf)) {
      Path source = withoutLink(uri, conf);
      File link = new File(uri.getFragment() != null ? uri.getFragment() : source.getName());
      if (link.exists()
          && !UserPaths.identity(UserPaths.fromFile(link), conf)
              .equals(UserPaths.identity(source, conf))) {
        throw new Refusal(
            "Local tasks would read "
                + link.getAbsolutePath()
                + " in place of the shipped "
                + UserPaths.display(source)
                + ". Run from another folder, or use a @CacheFile field.");
      }
    }
  }

  private static List<URI> shipped(Configuration conf) throws Refusal {
    List<URI> uris = new ArrayList<>();
    for (String key :
        Arrays.asList(
            "tmpfiles", "tmparchives", MRJobConfig.CACHE_FILES, MRJobConfig.CACHE_ARCHIVES)) {
      for (String file : conf.getStringCollection(key)) {
        try {
          uris.add(new URI(file));
        } catch (URISyntaxException e) {
          throw new Refusal(
              "Hadoop cannot ship '"
                  + file
                  + "' under that name. Rename it, or use a @CacheFile field.",
              e);
        }
      }
    }
    return uris;
  }

  private static Path withoutLink(URI uri, Configuration conf) throws IOException {
    Path path = new Path(uri.getScheme(), uri.getAuthority(), uri.getPath());
    return path.getFileSystem(conf).makeQualified(path);
  }
}
