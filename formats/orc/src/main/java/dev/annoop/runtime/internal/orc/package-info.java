/** ORC as a format of rows. */
package dev.annoop.runtime.internal.orc;
