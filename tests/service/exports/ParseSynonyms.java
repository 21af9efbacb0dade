import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Loads a synonym file as a search parser does, and writes each mapping that Lucene read. */
class ParseSynonyms {
  public static void main(String[] paths) throws Exception {
    Path rules = Path.of(paths[0]);
    var parser = new SolrSynonymParser(true, true, new StandardAnalyzer());
    parser.parse(Files.newBufferedReader(rules));
    parser.build();

    var mappings = new StringBuilder();
    new SolrSynonymParser(true, true, new KeywordAnalyzer()) {
      @Override
      public void add(CharsRef from, CharsRef to, boolean keepOriginal) {
        mappings.append(from).append('\t').append(to).append('\n');
      }
    }.parse(Files.newBufferedReader(rules));
    Files.writeString(Path.of(paths[1]), mappings);
  }
}
