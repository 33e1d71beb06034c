package org.laggard.schemas.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.laggard.schemas.UserError;
import org.laggard.schemas.UserFiles;

/** TLS from PEM files, which is what certificate authorities hand out. */
public final class Tls {
  private static final Pattern KEY =
      Pattern.compile("-----BEGIN PRIVATE KEY-----([^-]+)-----END PRIVATE KEY-----");
  private static final Pattern CERTIFICATE =
      Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");
  private static final char[] NO_PASSWORD = {};

  private Tls() {}

  public static SSLContext serving(Path certificateFile, Path keyFile) {
    Certificate[] chain = certificates(certificateFile);
    try {
      PublicKey certified = chain[0].getPublicKey();
      PrivateKey key = key(keyFile, certified.getAlgorithm());
      if (!arePair(key, certified)) {
        throw new GeneralSecurityException("the two do not belong together");
      }
      KeyStore store = emptyStore();
      store.setKeyEntry("server", key, NO_PASSWORD, chain);
      var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      keys.init(store, NO_PASSWORD);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw UserError.usage(
          "Cannot use the key in %s with the certificate in %s: %s."
              .formatted(keyFile, certificateFile, e.getMessage()));
    }
  }

  /** For a client that trusts these certificates, and no others. */
  public static SSLContext trusting(Path file) {
    try {
      KeyStore store = emptyStore();
      for (Certificate certificate : certificates(file)) {
        store.setCertificateEntry("authority" + store.size(), certificate);
      }
      var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw UserError.usage("Cannot trust " + file + ": " + e.getMessage() + ".");
    }
  }

  /** The file may hold the key as well. */
  private static Certificate[] certificates(Path file) {
    var blocks = new StringBuilder();
    CERTIFICATE
        .matcher(UserFiles.read(file))
        .results()
        .forEach(block -> blocks.append(block.group()).append('\n'));
    if (blocks.isEmpty()) {
      throw UserError.usage(file + " holds no certificate in PEM form.");
    }
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(blocks.toString().getBytes(UTF_8)))
          .toArray(Certificate[]::new);
    } catch (CertificateException e) {
      throw UserError.usage("The certificate in " + file + " is damaged: " + e.getMessage() + ".");
    }
  }

  private static PrivateKey key(Path file, String algorithm) throws GeneralSecurityException {
    Matcher block = KEY.matcher(UserFiles.read(file));
    if (!block.find()) {
      throw UserError.usage(
          "%s holds no unencrypted PKCS #8 key; convert it with 'openssl pkey -in %s'."
              .formatted(file, file));
    }
    return KeyFactory.getInstance(algorithm)
        .generatePrivate(new PKCS8EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(1))));
  }

  /** Otherwise the mistake shows only as every client's failed handshake. */
  private static boolean arePair(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "EC" -> "SHA256withECDSA";
              case "EdDSA" -> "EdDSA";
              default -> "SHA256withRSA";
            });
    signature.initSign(key);
    signature.update((byte) 1);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update((byte) 1);
    return signature.verify(signed);
  }

  private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
    KeyStore store = KeyStore.getInstance("PKCS12");
    store.load(null, null);
    return store;
  }
}
