package dev.annoop.harness;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.hadoop.security.UserGroupInformation;

/** A KDC on loopback, and the settings of a cluster that trusts nothing else. */
final class Kerberos {
  /** Containers run as this user, and YARN checks that their files are the job's user's. */
  private static final String USER = System.getProperty("user.name");

  private static final String SERVICE = "hadoop/localhost";
  private static final String WEB = "HTTP/localhost";
  private static final String REALM = "@EXAMPLE.COM";

  private Kerberos() {}

  /** What logs a client in. Tasks have only the tokens that the job brings. */
  static Map<String, String> login(Path home) {
    return Map.of("KRB5PRINCIPAL", USER + REALM, "KRB5KEYTAB", home + "/user.keytab");
  }

  static String jvmOption(Path home) {
    return "-Djava.security.krb5.conf=" + home + "/krb5.conf";
  }

  /** Starts the KDC, and makes this JVM the cluster's services. */
  static void secure(Configuration conf, Path home) throws Exception {
    MiniKdc kdc =
        new MiniKdc(MiniKdc.createConf(), Files.createDirectory(home.resolve("kdc")).toFile());
    kdc.start();
    Files.copy(kdc.getKrb5conf().toPath(), home.resolve("krb5.conf"));
    Path keytab = home.resolve("service.keytab");
    kdc.createPrincipal(keytab.toFile(), SERVICE, WEB);
    kdc.createPrincipal(home.resolve("user.keytab").toFile(), USER);

    conf.set("hadoop.security.authentication", "kerberos");
    for (String service : List.of("dfs.namenode", "dfs.datanode")) {
      conf.set(service + ".kerberos.principal", SERVICE + REALM);
      conf.set(service + ".keytab.file", keytab.toString());
    }
    for (String service :
        List.of("yarn.resourcemanager", "yarn.nodemanager", "mapreduce.jobhistory")) {
      conf.set(service + ".principal", SERVICE + REALM);
      conf.set(service + ".keytab", keytab.toString());
    }
    conf.set("dfs.web.authentication.kerberos.principal", WEB + REALM);
    conf.set("dfs.web.authentication.kerberos.keytab", keytab.toString());
    conf.setBoolean("dfs.block.access.token.enable", true);
    conf.setBoolean("ignore.secure.ports.for.testing", true);
    UserGroupInformation.setConfiguration(conf);
    UserGroupInformation.loginUserFromKeytab(SERVICE + REALM, keytab.toString());
  }
}
