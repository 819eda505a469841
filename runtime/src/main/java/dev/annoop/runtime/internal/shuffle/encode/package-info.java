/** The bytes of keys and values between the mappers and the reducers. */
package dev.annoop.runtime.internal.shuffle.encode;
