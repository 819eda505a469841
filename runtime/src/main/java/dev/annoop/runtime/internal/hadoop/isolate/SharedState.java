package dev.annoop.runtime.internal.hadoop.isolate;

import static java.util.stream.Collectors.toList;

import dev.annoop.runtime.internal.hadoop.HadoopKeys;
import dev.annoop.runtime.internal.spi.ClassFile;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.hadoop.conf.Configuration;

/**
 * Finds out whether a job's own classes could share anything between threads, through static fields
 * or threads of their own. If they cannot, its tasks can share them, the JVM compiles each method
 * once, and map output needs no lock. Whatever is not plainly harmless counts.
 */
final class SharedState {
  /** A job with more has libraries, and those nearly always have state. */
  private static final int MOST_CLASSES = 200;

  private static final Pattern IMMUTABLE =
      Pattern.compile(
          "java\\.lang\\.(String|Boolean|Character|Byte|Short|Integer|Long|Float|Double)|java\\.math\\.\\w+|java\\.time\\.(\\w+|format\\.DateTimeFormatter)|java\\.util\\.regex\\.Pattern|org\\.slf4j\\.Logger");

  /** Shared classes that reach none of the user's by name, but through {@link #SUSPECT} methods. */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "java\\.(lang(\\.invoke|\\.runtime)?|util(\\.function|\\.regex|\\.stream)?|math|text|time(\\.\\w+)?|io|nio(\\.charset|\\.file)?)\\.(?!\\w*Loader|ObjectInput|ResourceBundle|Thread|Timer)[\\w$]+"
              + "|dev\\.annoop\\..*|org\\.slf4j\\.\\w+"
              + "|org\\.apache\\.hadoop\\.(conf\\.Configuration|fs\\.Path|io\\.(?!Object|\\w*Map|SequenceFile)[\\w$]+|mapred(uce)?\\.[\\w$]+|mapreduce\\.lib\\.(reduce\\.\\w+|partition\\.HashPartitioner|input\\.(FileSplit|\\w*TextInputFormat)|output\\.TextOutputFormat))");

  /** Methods that use other threads, or that find code by a name, which no class file shows. */
  private static final Pattern SUSPECT =
      Pattern.compile(
          "forName|load(Library)?|get(Context)?ClassLoader|getClass(es|ByName\\w*)|getInstances|parallel\\w*|find(Class|Static\\w*|Virtual)");

  private final Set<Class<?>> seen = new HashSet<>();

  boolean isReachable(Collection<Class<?>> classes, Configuration conf) {
    try {
      return Stream.concat(classes.stream(), namedIn(conf))
          .anyMatch(type -> !type.isArray() && !type.isPrimitive() && isReachable(type));
    } catch (LinkageError e) {
      return true;
    }
  }

  /** The classes of the user's that a setting names, for Hadoop or the job to create. */
  private static Stream<Class<?>> namedIn(Configuration conf) {
    return StreamSupport.stream(conf.spliterator(), false)
        .filter(setting -> HadoopKeys.isSetByUser(conf, setting.getKey()))
        .flatMap(setting -> Arrays.stream(setting.getValue().split("[^\\p{L}\\p{N}_$.]+")))
        .filter(
            word -> word.matches("(.*\\.)?\\p{Lu}[^.]*") && !word.startsWith("org.apache.hadoop."))
        .<Class<?>>map(conf::getClassByNameOrNull)
        .filter(Objects::nonNull);
  }

  private boolean isReachable(Class<?> type) {
    if (!seen.add(type)) {
      return false;
    }
    if (IsolatingLoader.isShared(type)) {
      return !HARMLESS.matcher(type.getName()).matches();
    }
    try {
      byte[] bytes =
          seen.size() > MOST_CLASSES
                  || Arrays.stream(type.getDeclaredFields()).anyMatch(SharedState::holdsState)
              ? null
              : ClassFile.bytesOf(type);
      if (bytes == null) {
        return true;
      }
      ClassFile file = new ClassFile(bytes);
      for (String name : file.classes().collect(toList())) {
        if (isReachable(Class.forName(name, false, type.getClassLoader()))) {
          return true;
        }
      }
      return file.calls().anyMatch(name -> SUSPECT.matcher(name).matches());
    } catch (IOException | ClassNotFoundException e) {
      return true;
    }
  }

  /**
   * An enum's constants are static, so all of its fields count. The compiler's own tables do not.
   */
  private static boolean holdsState(Field field) {
    Class<?> type = field.getType();
    return !field.isSynthetic()
        && (Modifier.isStatic(field.getModifiers())
            || Enum.class.isAssignableFrom(field.getDeclaringClass()))
        && !(Modifier.isFinal(field.getModifiers())
            && (type.isPrimitive()
                || field.isEnumConstant()
                || IMMUTABLE.matcher(type.getName()).matches()));
  }
}
