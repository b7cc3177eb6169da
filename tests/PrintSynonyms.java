import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.lucene.analysis.core.KeywordAnalyzer;
import org.apache.lucene.analysis.synonym.SolrSynonymParser;
import org.apache.lucene.util.CharsRef;

/** Prints each mapping that Lucene reads from a synonym file, as "input TAB output". */
public class PrintSynonyms {
    public static void main(String[] arguments) throws Exception {
        var parser = new SolrSynonymParser(true, true, new KeywordAnalyzer()) {
            @Override
            public void add(CharsRef input, CharsRef output, boolean includeOriginal) {
                super.add(input, output, includeOriginal);
                String line = input + "\t" + output + "\n";
                System.out.writeBytes(line.getBytes(java.nio.charset.StandardCharsets.UTF_8));
            }
        };
        parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
        parser.build();
        System.out.flush();
    }
}
