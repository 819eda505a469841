/** All that differs between the local runner and YARN. */
package dev.annoop.runtime.internal.engine;
