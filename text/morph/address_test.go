package morph

import (
	"strings"
	"testing"
)

// rows calls check for each line of a table, whose cells are separated by |.
func rows(table string, check func(cells []string)) {
	for line := range strings.Lines(strings.TrimSpace(table)) {
		cells := strings.Split(line, "|")
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
		}
		check(cells)
	}
}

// readdressed returns the converted sentence, or "refused".
func readdressed(tag, sentence string, to Formality, isCommand bool) string {
	edits, ok := For(tag).Readdress(sentence, to, isCommand)
	if !ok {
		return "refused"
	}
	return Apply(sentence, edits)
}

func TestReaddressGoesBothWays(t *testing.T) {
	rows(`
		fr | Pouvez-vous régler une alarme ?           | Peux-tu régler une alarme ?
		fr | Appelez maman, s'il vous plaît.           | Appelle maman, s'il te plaît.
		fr | Éteignez la lampe et envoyez un message   | Éteins la lampe et envoie un message
		fr | Dites-moi votre nom et votre couleur      | Dis-moi ton nom et ta couleur
		fr | Quelle est votre adresse ?                | Quelle est ton adresse ?
		fr | Levez-vous !                              | Lève-toi !
		fr | Ne vous inquiétez pas.                    | Ne t'inquiète pas.
		fr | Vous vous souvenez de vos rêves ?         | Tu te souviens de tes rêves ?
		fr | Je vous aime, c’est pour vous             | Je t’aime, c’est pour toi
		fr | Pourriez-vous annuler mon rendez-vous ?   | Pourrais-tu annuler mon rendez-vous ?
		fr | Je veux que vous mettiez du jazz          | Je veux que tu mettes du jazz
		fr | Vous saviez que vous viendrez chez moi    | Tu savais que tu viendras chez moi
		fr | Allez-y                                   | Vas-y
		fr | METTEZ DU JAZZ                            | METS DU JAZZ
		de | Können Sie mir helfen?                    | Kannst du mir helfen?
		de | Spielen Sie Musik                         | Spiel Musik
		de | Bitte lesen Sie vor und geben Sie mir Ihren Rat | Bitte lies vor und gib mir deinen Rat
		de | Zeigen Sie mir, was Sie können            | Zeig mir, was du kannst
		de | Setzen Sie sich!                          | Setz dich!
		de | Sehen Sie sich das an                     | Sieh dir das an
		de | Ich danke Ihnen, ich mag Sie              | Ich danke dir, ich mag dich
		es | Ponga música y apague la luz              | Pon música y apaga la luz
		es | Por favor, dígame la hora                 | Por favor, dime la hora
		es | ¿Puede poner una alarma?                  | ¿Puedes poner una alarma?
		es | No se preocupe                            | No te preocupes
	`, func(c []string) {
		for i, formality := range []Formality{Formal, Informal} {
			for _, from := range c[1:] {
				if got := readdressed(c[0], from, formality, false); got != c[1+i] {
					t.Errorf("%q made %v is %q, want %q", from, formality, got, c[1+i])
				}
			}
			if got := For(c[0]).FormalityOf(c[1+i]); got != formality {
				t.Errorf("%q is %v, want %v", c[1+i], got, formality)
			}
		}
	})
}

func TestCommandsBecomeImperatives(t *testing.T) {
	rows(`
		fr | Jouer de la musique            | Jouez de la musique              | Joue de la musique
		fr | Me rappeler de boire et manger | Rappelez-moi de boire et manger  | Rappelle-moi de boire et manger
		fr | M'envoyer la liste             | Envoyez-moi la liste             | Envoie-moi la liste
		fr | Veuillez régler une alarme     | Veuillez régler une alarme       | Règle une alarme
		fr | Olly, veuillez me réveiller    | Olly, veuillez me réveiller      | Olly, réveille-moi
		fr | Ne pas oublier le lait         | N'oubliez pas le lait            | N'oublie pas le lait
		fr | Ouvrir le mail et le lire      | refused                          | refused
		fr | Ouvrir Spotify et jouer du rap | Ouvrez Spotify et jouez du rap   | Ouvre Spotify et joue du rap
		fr | Je vous prie de me répondre    | Je vous prie de me répondre      | Réponds-moi
		de | Morgen wecken Sie mich         | Morgen wecken Sie mich           | Morgen weck mich
		de | Rufen Sie an und fragen ihn    | Rufen Sie an und fragen ihn      | Ruf an und frag ihn
		de | Spielen Musik                  | Spielen Sie Musik                | Spiel Musik
		es | Recordarme comprar pan         | Recuérdeme comprar pan           | Recuérdame comprar pan
		es | Reproducir música              | Reproduzca música                | Reproduce música
	`, func(c []string) {
		for i, formality := range []Formality{Formal, Informal} {
			if got := readdressed(c[0], c[1], formality, true); got != c[2+i] {
				t.Errorf("%q made %v is %q, want %q", c[1], formality, got, c[2+i])
			}
		}
	})
}

func TestNeutralSentencesStay(t *testing.T) {
	rows(`
		fr | Rendez-vous chez Lopez à midi
		fr | J'ai assez mal au nez
		fr | Liste de courses
		fr | Jouer de la musique
		fr | Suis-je en retard ?
		fr | Les courses sont faites
		de | Wann kommen sie?
		de | Sie ist meine Schwester
		de | Liste der Termine
		es | ¿Puede llover mañana?
		es | Alarma para las siete
		es | Ajuste de volumen
		ja | 音楽をかけてください
	`, func(c []string) {
		if got := For(c[0]).FormalityOf(c[1]); got != Neutral {
			t.Errorf("%q is %v", c[1], got)
		}
	})
}

func TestUnsafeFormsAreRefused(t *testing.T) {
	rows(`
		fr | Zorglubez la lampe
		fr | Vous zorglubez la lampe
		fr | Donnez-moi votre zorglube
		fr | Vous êtes tous prêts
		de | Sie kommen morgen
		de | Einladen Sie Papa
		de | Zorgluben Sie die Lampe
		es | Dígame su nombre
	`, func(c []string) {
		if got := readdressed(c[0], c[1], Informal, false); got != "refused" {
			t.Errorf("%q became %q", c[1], got)
		}
	})
}

func TestRephrase(t *testing.T) {
	rows(`
		Puis-je sortir ?              | Est-ce que je peux sortir ? | Je peux sortir ?
		Ai-je des messages ?          | Est-ce que j'ai des messages ? | J'ai des messages ?
		Y a-t-il du vent ?            | Est-ce qu'il y a du vent ? | Il y a du vent ?
		Pleuvra-t-il demain ?         | Est-ce qu'il pleuvra demain ? | Il pleuvra demain ?
		Où peux-tu aller ?            | Où est-ce que tu peux aller ? | Où tu peux aller ?
		Que dois-je faire ?           | Qu'est-ce que je dois faire ?
		Quel temps fait-il à Nice ?   | Quel temps il fait à Nice ?
		Le train est-il en retard ?   | Est-ce que le train est en retard ?
		Est-ce qu'il pleut ?
		Rappelez-vous de moi
	`, func(c []string) {
		got := c[:1:1]
		for _, edits := range For("fr").Rephrase(c[0]) {
			got = append(got, Apply(c[0], edits))
		}
		if got, want := strings.Join(got, " | "), strings.Join(c, " | "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	})
}

func TestMood(t *testing.T) {
	rows(`
		en | olly please wake me up at nine | command
		en | hey what's the weather         | question
		en | do i have any alarms           | question
		en | do not disturb                 | command
		en | can you play jazz              | question
		en | in london is it raining        | question
		en | Hello! Play some jazz.         | command
		en | i'd like a coffee              | statement
		en | the room is too dark           | statement
		en | list of my alarms              | fragment
		en | weather in paris               | fragment
		ja | 雨ですか？                     | question
	`, func(c []string) {
		if got := For(c[0]).Mood(c[1]).String(); got != c[2] {
			t.Errorf("%q is a %s, want a %s", c[1], got, c[2])
		}
	})
}
