/** Where tasks run: in this JVM under Hadoop's local runner, or on YARN. */
package dev.annoop.runtime.internal.engine;
