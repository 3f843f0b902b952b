package io.ringsql.storage.security;

import io.ringsql.storage.type.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/**
 * What a file of users holds.
 *
 * @param decoyKey a secret from which the salts of names that are no user's are made
 */
record UserEntries(Map<String, PasswordHash> hashes, Map<String, Rights> rights, Bytes decoyKey) {
  /**
   * Returns the user's hash, or else a decoy, so that nobody learns which names exist. A name
   * always gets the same decoy, and the two kinds of hash are as common among decoys as among
   * users.
   */
  PasswordHash hashOrDecoy(String name) {
    ByteBuffer random = ByteBuffer.wrap(Sha256.hmac(decoyKey.toArray(), name));
    Bytes salt = Bytes.copyOf(Arrays.copyOf(random.array(), ScramVerifier.SALT_BYTES));
    long draw = Integer.toUnsignedLong(random.getInt(ScramVerifier.SALT_BYTES));
    long old = hashes.values().stream().filter(Pbkdf2Hash.class::isInstance).count();
    boolean looksOld = ((draw * hashes.size()) >>> Integer.SIZE) < old;
    return hashes.getOrDefault(name, looksOld ? Pbkdf2Hash.decoy(salt) : ScramVerifier.decoy(salt));
  }
}
