/** The classes that Hadoop runs in place of the user's, and that run the user's in turn. */
package dev.annoop.runtime.internal.run;
